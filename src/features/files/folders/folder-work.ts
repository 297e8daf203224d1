/**
 * Moving or deleting a folder changes only its own row, so the tree is right at once and uploads find their folder
 * by it. The row's `owed` column marks that its contents still have to be moved or deleted. A job does that in
 * batches: first the folder's files, each with its event, then it marks the subfolders in the same way. All progress
 * is kept in the rows, so the job may stop anywhere or run twice.
 */
import { sql } from 'kysely';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { FolderProgress, FolderRow } from '../../../platform/database/tables/files.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { announceChange } from '../library/announce-change.ts';
import { removeFiles } from '../library/delete-files.ts';
import { lockFiles } from '../library/file-queries.ts';
import { FILES_PER_BATCH, inPacedBatches } from '../library/paced-batches.ts';
import { lockFolders } from './ensure-folder.ts';
import { FROM_THE_START, filesIn, type LocatedFolder, locateFolder, subfoldersOf } from './folder-queries.ts';

export const SETTLE_FOLDERS: Job<{ projectId: string }> = { name: 'settle-folders', concurrency: 2 };

/** What visiting a folder costs, counted in files. */
const FOLDER_COST = 4;

/** A deleted folder becomes its own parent, which takes it out of the tree and frees its name. */
export async function markFolders(
  tx: Transaction,
  folders: { id: string }[],
  owed: 'move' | 'delete',
): Promise<void> {
  if (folders.length === 0) return;
  await tx.query
    .updateTable('folders')
    .set({ owed, owed_after: null, ...(owed === 'delete' && { parent_id: sql<string>`id` }) })
    .where(
      'id',
      'in',
      folders.map(({ id }) => id),
    )
    .execute();
}

export function nextOwed(db: Executor, projectId: string): Promise<FolderRow | undefined> {
  return db.query
    .selectFrom('folders')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('owed', 'is not', null)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
}

async function deleteSome(
  services: Services,
  tx: Transaction,
  folder: FolderRow,
  limit: number,
): Promise<number> {
  const files = await filesIn(tx, folder).clearSelect().select('id').limit(limit).execute();
  await removeFiles(services, tx, files);
  if (files.length === limit) return limit;
  const subfolders = await subfoldersOf(tx, folder).limit(FILES_PER_BATCH).execute();
  await markFolders(tx, subfolders, 'delete');
  if (subfolders.length === FILES_PER_BATCH) return limit;
  await tx.query.deleteFrom('folders').where('id', '=', folder.id).execute();
  return files.length;
}

async function moveSome(
  services: Services,
  tx: Transaction,
  folder: LocatedFolder,
  limit: number,
): Promise<number> {
  const save = async (progress?: FolderProgress): Promise<unknown> =>
    tx.query
      .updateTable('folders')
      .set(progress ? { owed_after: toJson(progress) } : { owed: null, owed_after: null })
      .where('id', '=', folder.id)
      .execute();
  const [among, ...after]: FolderProgress = folder.owed_after
    ? fromJson(folder.owed_after)
    : ['files', ...FROM_THE_START];

  const files = among === 'files' ? await filesIn(tx, folder, after).limit(limit).execute() : [];
  const stale = files.filter((file) => file.folder_path !== folder.path).map((file) => file.id);
  for (const file of await lockFiles(tx, stale))
    await announceChange(services, tx, { ...file, folder_path: folder.path });
  const lastFile = files[limit - 1];
  if (lastFile) {
    await save(['files', lastFile.sort_name, lastFile.id]);
    return limit;
  }

  const subfolders = await subfoldersOf(tx, folder, among === 'folders' ? after : FROM_THE_START)
    .limit(FILES_PER_BATCH)
    .execute();
  await markFolders(tx, subfolders, 'move');
  const lastFolder = subfolders[FILES_PER_BATCH - 1];
  await save(lastFolder && ['folders', lastFolder.sort_name, lastFolder.id]);
  return lastFolder ? limit : files.length;
}

/** One batch. Says whether there may be more. */
async function settleSome(
  services: Services,
  tx: Transaction,
  projectId: string,
  size: number,
): Promise<boolean> {
  await lockFolders(tx, projectId);
  for (let budget = size; budget > 0; budget -= FOLDER_COST) {
    const owing = await nextOwed(tx, projectId);
    if (owing === undefined) return false;
    const folder = await locateFolder(tx, owing.id);
    budget -= await (folder
      ? moveSome(services, tx, folder, budget)
      : deleteSome(services, tx, owing, budget));
  }
  return true;
}

/** Settles a small folder within the change itself, and leaves the rest of a large one to the job. */
export async function startSettling(services: Services, tx: Transaction, projectId: string): Promise<void> {
  if (await settleSome(services, tx, projectId, FILES_PER_BATCH))
    await services.queue.enqueue(tx, SETTLE_FOLDERS, { projectId });
}

export function settleFolders(services: Services, projectId: string): Promise<void> {
  return inPacedBatches(services.db, (tx, size) => settleSome(services, tx, projectId, size));
}

export async function resumeFolderWork({ db, queue }: Services): Promise<void> {
  const owing = db.query.selectFrom('folders').select('project_id').distinct().where('owed', 'is not', null);
  for (const { project_id: projectId } of await owing.execute()) {
    await db.transaction((tx) => queue.enqueue(tx, SETTLE_FOLDERS, { projectId }));
  }
}
