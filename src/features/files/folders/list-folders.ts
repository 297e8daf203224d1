import { type SelectQueryBuilder, sql } from 'kysely';
import type { FolderFilter, FolderListQuery, ListedFolder } from '../../../contract/dashboard/files.ts';
import { notFound } from '../../../contract/errors.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { nameContains } from '../../../platform/database/name-keys.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { getProject } from '../../projects/index.ts';
import {
  type After,
  getFolder,
  type LocatedFolder,
  locateFolder,
  toFolder,
  within,
} from './folder-queries.ts';

const hasSubfolders = sql<number>`coalesce((
  select 1 from folders as child
  where child.project_id = folders.project_id and child.parent_id = folders.id
  order by child.sort_name limit 1), 0)`.as('has_subfolders');

/** The folders directly inside one, or with `q` and no parent, those that match anywhere in the project. */
async function matchingFolders(
  db: Executor,
  scope: Scope,
  { projectId, parentId, q }: FolderFilter,
): Promise<{ ids: SelectQueryBuilder<Tables, 'folders', { id: string }>; parent?: LocatedFolder }> {
  await getProject(db, scope, projectId);
  const parent = parentId ? await getFolder(db, scope, parentId) : undefined;
  if (parent && parent.project_id !== projectId) throw notFound('folder');
  let ids = db.query
    .selectFrom('folders')
    .select('id')
    .where('project_id', '=', projectId)
    .whereRef('parent_id', '!=', 'id');
  if (parent || !q) ids = ids.where('parent_id', '=', parent?.id ?? projectId);
  if (q) ids = ids.where(nameContains(db, q));
  return { ids, parent };
}

export async function countFolders(db: Executor, scope: Scope, filter: FolderFilter): Promise<number> {
  const { ids } = await matchingFolders(db, scope, filter);
  const { count } = await ids
    .clearSelect()
    .select(({ fn }) => fn.countAll().as('count'))
    .executeTakeFirstOrThrow();
  return Number(count);
}

export async function listFolders(
  db: Executor,
  scope: Scope,
  query: FolderListQuery,
): Promise<Page<ListedFolder>> {
  const { order, limit } = query;
  const { ids, parent } = await matchingFolders(db, scope, query);
  const after = readCursor<After>(query.cursor, 'string', 'string');
  const rest = after
    ? ids.where(sql`(sort_name, id)`, order === 'asc' ? '>' : '<', sql`(${sql.join(after)})`)
    : ids;
  const rows = await db.query
    .selectFrom('folders')
    .selectAll()
    .select(hasSubfolders)
    .where(
      'id',
      'in',
      rest
        .orderBy('sort_name', order)
        .orderBy('id', order)
        .limit(limit + 1),
    )
    .orderBy('sort_name', order)
    .orderBy('id', order)
    .execute();
  const { items, nextCursor } = toPage(
    rows,
    limit,
    (row) => [row.sort_name, row.id],
    (row) => row,
  );
  const folders: ListedFolder[] = [];
  for (const row of items) {
    const folder = parent || !query.q ? within(parent, row) : await locateFolder(db, row.id);
    if (folder) folders.push({ ...toFolder(folder), hasSubfolders: row.has_subfolders === 1 });
  }
  return { items: folders, nextCursor };
}
