import { sql } from 'kysely';
import type { FolderListQuery, ListedFolder } from '../../../contract/dashboard/files.ts';
import { notFound } from '../../../contract/errors.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { getProject } from '../../projects/index.ts';
import { nameContains } from '../library/search-name.ts';
import {
  type After,
  FROM_THE_START,
  getFolder,
  locateFolder,
  subfoldersOf,
  toFolder,
  topOf,
  within,
} from './folder-queries.ts';

const hasSubfolders = sql<number>`coalesce((
  select 1 from folders as child
  where child.project_id = folders.project_id and child.parent_id = folders.id
  order by child.search_name limit 1), 0)`.as('has_subfolders');

/** By name: the folders directly inside one, or with `q` and no parent, those that match anywhere in the project. */
export async function listFolders(
  db: Executor,
  scope: Scope,
  query: FolderListQuery,
): Promise<Page<ListedFolder>> {
  const { projectId, parentId, q, limit } = query;
  await getProject(db, scope, projectId);
  const parent = parentId ? await getFolder(db, scope, parentId) : undefined;
  if (parent && parent.project_id !== projectId) throw notFound('folder');
  const after = readCursor<After>(query.cursor, 'string', 'string');
  if (q && !parent) return searchFolders(db, { ...query, q }, after);

  const subfolders = subfoldersOf(db, parent ?? topOf(projectId), after)
    .select(hasSubfolders)
    .limit(limit + 1);
  return toPage(
    await (q ? subfolders.where(nameContains(db, q)) : subfolders).execute(),
    limit,
    (row) => [row.search_name, row.name_hash],
    (row) => ({ ...toFolder(within(parent, row)), hasSubfolders: row.has_subfolders === 1 }),
  );
}

async function searchFolders(
  db: Executor,
  { projectId, q, limit }: FolderListQuery & { q: string },
  after = FROM_THE_START,
): Promise<Page<ListedFolder>> {
  const matches = db.query
    .selectFrom('folders')
    .select('id')
    .where('project_id', '=', projectId)
    .where(nameContains(db, q))
    .where(sql`(search_name, id)`, '>', sql`(${sql.join(after)})`)
    .orderBy('search_name')
    .orderBy('id')
    .limit(limit + 1);
  const rows = await db.query
    .selectFrom('folders')
    .select(['id', 'search_name', hasSubfolders])
    .where('id', 'in', matches)
    .orderBy('search_name')
    .orderBy('id')
    .execute();
  const { items, nextCursor } = toPage(
    rows,
    limit,
    (row) => [row.search_name, row.id],
    (row) => row,
  );
  const folders: ListedFolder[] = [];
  for (const row of items) {
    const folder = await locateFolder(db, row.id);
    if (folder) folders.push({ ...toFolder(folder), hasSubfolders: row.has_subfolders === 1 });
  }
  return { items: folders, nextCursor };
}
