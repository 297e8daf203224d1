import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { lockFolders, placeOf } from './ensure-folder.ts';
import { type Container, filesIn, subfoldersOf } from './folder-queries.ts';

interface NamedFolders {
  projectId: string;
  /** The name may be a person's, so the queue does not get it. */
  nameHash: string;
}

export const DROP_EMPTY_FOLDERS: Job<NamedFolders> = { name: 'drop-empty-folders', concurrency: 1 };

/**
 * Removes the folders of this name that hold no file, wherever in the project they have been moved.
 * It is a job because the caller has locked files, and the lock on folders has to come first.
 */
export async function queueEmptyFolders(
  { queue }: Services,
  tx: Transaction,
  projectId: string,
  name: string,
): Promise<void> {
  const nameHash = placeOf(projectId, undefined, name).name_hash;
  await queue.enqueue(tx, DROP_EMPTY_FOLDERS, { projectId, nameHash });
}

/** Says whether it is gone. */
async function dropIfEmpty(db: Executor, folder: Container): Promise<boolean> {
  let isEmpty = (await filesIn(db, folder).limit(1).executeTakeFirst()) === undefined;
  for (const subfolder of await subfoldersOf(db, folder).execute()) {
    if (!(await dropIfEmpty(db, subfolder))) isEmpty = false;
  }
  if (isEmpty) await db.query.deleteFrom('folders').where('id', '=', folder.id).execute();
  return isEmpty;
}

export function dropEmptyFolders({ db }: Services, { projectId, nameHash }: NamedFolders): Promise<void> {
  return db.transaction(async (tx) => {
    await lockFolders(tx, projectId);
    const folders = await tx.query
      .selectFrom('folders')
      .select(['id', 'project_id'])
      .where('project_id', '=', projectId)
      .where('name_hash', '=', nameHash)
      .execute();
    for (const folder of folders) await dropIfEmpty(tx, folder);
  });
}
