import { setImmediate as nextTurn } from 'node:timers/promises';
import { BATCH_SIZE } from '../../../platform/database/batches.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { FolderRow } from '../../../platform/database/tables/files.ts';
import { MAX_ARCHIVE_FILES, type ZipEntry } from '../../../platform/http/send-zip.ts';
import {
  type After,
  type Container,
  FROM_THE_START,
  filesIn,
  type LocatedFolder,
  subfoldersOf,
} from '../folders/folder-queries.ts';
import { treeOf } from '../folders/folder-trees.ts';
import { keptFiles, NOT_IN_QUARANTINE, type StoredFile } from '../library/file-queries.ts';
import { joinPath } from '../library/path-rules.ts';

export type ArchivedFile = Pick<
  StoredFile,
  'id' | 'project_id' | 'name' | 'blob_key' | 'size_bytes' | 'created_at'
>;

export interface Selection {
  files: (ArchivedFile & { folderPath: string })[];
  folders: LocatedFolder[];
  /** The projects that they lie in. */
  projectIds: Set<string>;
}

function toEntry(file: ArchivedFile, folderPath: string): ZipEntry[] {
  const {
    id: fileId,
    project_id: projectId,
    blob_key: blobKey,
    size_bytes: size,
    created_at: modifiedAt,
  } = file;
  return blobKey === null
    ? []
    : [{ path: joinPath(folderPath, file.name), blobKey, size, modifiedAt, fileId, projectId }];
}

/** Paths start below the deepest folder that holds them all. */
export async function* selectionEntries(
  db: Executor,
  { files, folders }: Selection,
): AsyncGenerator<ZipEntry> {
  const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);
  const paths = [
    ...files.map((file) => file.folderPath),
    ...folders.map((folder) => folder.parent?.path ?? ''),
  ];
  const places = [...new Set(paths)].map(segmentsOf);
  const first = places[0] ?? [];
  const differsAt = first.findIndex((segment, at) => places.some((place) => place[at] !== segment));
  const shortened = (path: string): string =>
    segmentsOf(path)
      .slice(differsAt < 0 ? first.length : differsAt)
      .join('/');

  for (const file of files) yield* toEntry(file, shortened(file.folderPath));
  for (const folder of folders) yield* wholeFolder(db, folder, shortened(folder.path));
}

async function* wholeFolder(db: Executor, folder: FolderRow, path: string): AsyncGenerator<ZipEntry> {
  yield { path, isFolder: true, modifiedAt: folder.created_at };
  // SQLite answers without a turn of the event loop, so a run of empty folders would hold it.
  await nextTurn();
  yield* folderEntries(db, folder, path);
}

/** All that is inside, read a batch at a time. */
export async function* folderEntries(
  db: Executor,
  folder: Container,
  path: string,
): AsyncGenerator<ZipEntry> {
  for (let after: After | undefined = FROM_THE_START; after; ) {
    const files: StoredFile[] = await filesIn(db, folder, after)
      .where('quarantined_at', 'is', null)
      .limit(BATCH_SIZE)
      .execute();
    yield* files.flatMap((file) => toEntry(file, path));
    const last = files[BATCH_SIZE - 1];
    after = last && [last.sort_name, last.id];
  }
  for (let after: After | undefined = FROM_THE_START; after; ) {
    const subfolders: FolderRow[] = await subfoldersOf(db, folder, after).limit(BATCH_SIZE).execute();
    for (const subfolder of subfolders) yield* wholeFolder(db, subfolder, joinPath(path, subfolder.name));
    const last = subfolders[BATCH_SIZE - 1];
    after = last && [last.sort_name, last.id];
  }
}

/** Stops counting once there are too many. */
export async function countFilesInside(db: Executor, folder: Container): Promise<number> {
  const files = keptFiles(db)
    .where(NOT_IN_QUARANTINE)
    .clearSelect()
    .select('project_id')
    .where('project_id', '=', folder.project_id);
  const inside = folder.id === folder.project_id ? files : files.where('folder_id', 'in', treeOf(folder));
  const { count } = await db.query
    .selectFrom(inside.limit(MAX_ARCHIVE_FILES + 1).as('inside'))
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return Number(count);
}
