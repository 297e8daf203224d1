/** A folder with all that lies below it. */
import { type RawBuilder, sql } from 'kysely';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { folderAt, lockFolders, placeOf } from './ensure-folder.ts';
import { type Container, filesIn, locateFolder, subfoldersOf } from './folder-queries.ts';

export async function folderAtPath(
  db: Executor,
  projectId: string,
  segments: string[],
): Promise<Container | undefined> {
  let folder: Container | undefined;
  for (const name of segments) {
    folder = await folderAt(db, placeOf(projectId, folder, name));
    if (folder === undefined) break;
  }
  return folder;
}

/** A subquery that gives the `id` of the folder, and of every folder below it. */
export function treeOf(folder: Container): RawBuilder<string> {
  return sql<string>`(
    with recursive tree (id) as (
      select id from folders where id = ${folder.id}
      union
      select child.id from tree cross join folders as child
      where child.project_id = ${folder.project_id} and child.parent_id = tree.id
    )
    select id from tree)`;
}

/** Removes each of these folders if it is empty, and then those above it that this leaves empty. */
export async function removeEmptyFolders(
  tx: Transaction,
  projectId: string,
  ids: Iterable<string>,
  keptIds: Set<string>,
): Promise<void> {
  await lockFolders(tx, projectId);
  for (const id of ids) {
    for (let folder = await locateFolder(tx, id); folder && !keptIds.has(folder.id); folder = folder.parent) {
      if (await filesIn(tx, folder).limit(1).executeTakeFirst()) break;
      if (await subfoldersOf(tx, folder).limit(1).executeTakeFirst()) break;
      await tx.query.deleteFrom('folders').where('id', '=', folder.id).execute();
    }
  }
}
