import { notFound } from '../../../contract/errors.ts';
import { removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { dropDerivatives } from '../../media/index.ts';
import { countRemovals } from '../../usage/index.ts';
import { auditFiles } from './audit-files.ts';
import { getFile, getFiles, keptFiles, lockFiles } from './file-queries.ts';
import { eventOrigin, pathOf } from './file-shapes.ts';
import { unindexMetadata } from './metadata-index.ts';
import { inPacedBatches } from './paced-batches.ts';

const ERASED = {
  blob_key: null,
  folder_path: null,
  name: '',
  search_name: '',
  sort_name: '',
  original_name: '',
  metadata: null,
  info: null,
  quarantined_at: null,
  finding: null,
};

/**
 * The one way in which files are removed: their URLs end, their names go, storage is refunded, `file.deleted` is
 * recorded and the bytes are owed for removal. Returns how many were not gone already.
 */
export async function removeFiles(
  services: Services,
  tx: Transaction,
  files: { id: string }[],
): Promise<number> {
  const removed = await lockFiles(
    tx,
    files.map((file) => file.id),
  );
  if (removed.length === 0) return 0;
  await tx.query
    .updateTable('files')
    .set({ ...ERASED, deleted_at: services.clock.now() })
    .where(
      'id',
      'in',
      removed.map((file) => file.id),
    )
    .execute();
  await unindexMetadata(tx, removed);
  for (const file of removed) {
    const data = { fileId: file.id, projectId: file.project_id, path: pathOf(file), name: file.name };
    await services.outbox.append(tx, { type: 'file.deleted', data, ...eventOrigin(file) });
  }
  await removeBlobsLater(services, tx, [
    ...removed.map((file) => file.blob_key),
    ...(await dropDerivatives(tx, removed)),
  ]);
  // Last, because every upload to the project waits on this row until the commit.
  await countRemovals(tx, removed);
  return removed.length;
}

export function deleteFile(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const files = [await getFile(tx, actor, id)];
    await auditFiles(services, tx, actor, files, { action: 'file.deleted', verb: 'Deleted' });
    if ((await removeFiles(services, tx, files)) === 0) throw notFound('file');
  });
}

export function deleteFiles(services: Services, actor: Actor, ids: string[]): Promise<number> {
  return services.db.transaction(async (tx) => {
    const found = await getFiles(tx, actor, ids);
    const files = await lockFiles(
      tx,
      found.map((file) => file.id),
    );
    if (files.length === 0) throw notFound('file');
    await auditFiles(services, tx, actor, files, { action: 'file.deleted', verb: 'Deleted' });
    return removeFiles(services, tx, files);
  });
}

/** One batch of a project's oldest files, from those made at or before `time`. Says whether there may be more. */
export async function removeOldest(
  services: Services,
  tx: Transaction,
  projectId: string,
  time: number,
  size: number,
): Promise<boolean> {
  const files = await keptFiles(tx)
    .clearSelect()
    .select('id')
    .where('project_id', '=', projectId)
    .where('created_at', '<=', time)
    .orderBy('created_at')
    .limit(size)
    .execute();
  await removeFiles(services, tx, files);
  return files.length === size;
}

export async function purgeProjectFiles(services: Services, projectId: string): Promise<void> {
  await inPacedBatches(services.db, (tx, size) =>
    removeOldest(services, tx, projectId, Number.MAX_SAFE_INTEGER, size),
  );
  await inBatches(services.db, async (tx) => {
    const folders = tx.query
      .selectFrom('folders')
      .select('id')
      .where('project_id', '=', projectId)
      .limit(BATCH_SIZE);
    return Number(
      (await tx.query.deleteFrom('folders').where('id', 'in', folders).executeTakeFirst()).numDeletedRows,
    );
  });
}
