import { correctedName } from '../../../contract/file-names.ts';
import { fileTypeOf } from '../../../contract/file-types.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { nameKeys } from '../../../platform/database/name-keys.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { FileRow } from '../../../platform/database/tables/files.ts';
import type { SessionRow, StoredBytes } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import { countUpload } from '../../usage/index.ts';
import { ensureFolder, lockFolders } from '../folders/ensure-folder.ts';
import { locateFolder } from '../folders/folder-queries.ts';
import { removeFiles } from './delete-files.ts';
import { eventOrigin, toEventFile } from './file-shapes.ts';
import { indexMetadata } from './metadata-index.ts';

const insertFile = prepared((db, row: FileRow) => db.query.insertInto('files').values(row));

export type ClearedUpload = SessionRow & StoredBytes;

/** The columns that the steps of processing fill in. */
export type FileFacts = Pick<FileRow, 'scanned_by' | 'partly_scanned' | 'info'>;

/** Makes the file of an upload that every scanner has cleared, with its folders, accounting and event. */
export async function addFile(
  services: Services,
  tx: Transaction,
  upload: ClearedUpload,
  facts: FileFacts,
): Promise<void> {
  const now = services.clock.now();
  const segments = upload.original_name.split('/');
  const sentName = segments.pop() ?? '';
  const name = upload.correct_type ? correctedName(sentName, upload.extension) : sentName;
  if (upload.folder_id) await lockFolders(tx, upload.project_id);
  const folder = await (upload.folder_id
    ? locateFolder(tx, upload.folder_id)
    : ensureFolder(tx, upload.project_id, segments, now));
  const row: FileRow = {
    id: upload.file_id,
    workspace_id: upload.workspace_id,
    project_id: upload.project_id,
    folder_id: folder?.id ?? null,
    folder_path: folder?.path ?? null,
    name,
    ...nameKeys(name),
    original_name: upload.original_name,
    extension: upload.extension,
    category: fileTypeOf(upload.extension).category,
    charset: upload.charset,
    blob_key: upload.blob_key,
    size_bytes: upload.size_bytes,
    sha256: upload.sha256,
    is_public: upload.is_public,
    uploaded_via: upload.uploaded_via,
    metadata: upload.metadata,
    created_at: now,
    updated_at: now,
    deleted_at: null,
    quarantined_at: null,
    finding: null,
    ...facts,
  };
  await insertFile(tx, row);
  await indexMetadata(tx, row);
  await services.outbox.append(tx, {
    type: 'file.uploaded',
    data: toEventFile(row),
    ...eventOrigin(row),
  });
  // Last, because every upload to the project waits on these rows until the commit.
  await countUpload(tx, row, now);
  // Its folder was deleted on the way. It goes the way of the rest, as it would have a moment sooner.
  if (upload.folder_id && !folder) await removeFiles(services, tx, [row]);
}
