/**
 * A page is found in an index alone, and only its own rows are then read. `files_by_folder` is in name order and
 * holds every column that is filtered or sorted by, so the worst case is one pass over a project's part of it.
 */
import { sql } from 'kysely';
import type { FileListQuery } from '../../../contract/dashboard/files.ts';
import { notFound } from '../../../contract/errors.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import type { FileRecord } from '../../../contract/schemas/files.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { type Position, readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { allProjects, getProject } from '../../projects/index.ts';
import { getFolder } from '../folders/folder-queries.ts';
import { storedFiles } from './file-queries.ts';
import { toFileRecord } from './file-shapes.ts';
import { nameContains } from './search-name.ts';

const SORT_COLUMNS = { createdAt: 'created_at', name: 'search_name', size: 'size_bytes' } as const;

async function projectsToList(
  db: Executor,
  scope: Scope,
  { projectId, folderId }: FileListQuery,
): Promise<string[]> {
  if (projectId) await getProject(db, scope, projectId);
  if (folderId && folderId !== 'root') {
    const folder = await getFolder(db, scope, folderId);
    if (projectId && folder.project_id !== projectId) throw notFound('folder');
    return [folder.project_id];
  }
  return projectId ? [projectId] : (await allProjects(db, scope)).map((project) => project.id);
}

export async function listFiles(
  services: Services,
  scope: Scope,
  query: FileListQuery,
): Promise<Page<FileRecord>> {
  const { db } = services;
  const { folderId, q, category, isPublic, uploadedVia, sort, limit } = query;
  const projectIds = await projectsToList(db, scope, query);
  if (projectIds.length === 0) return { items: [], nextCursor: null };

  const column = SORT_COLUMNS[sort];
  const order = query.order ?? (sort === 'name' ? 'asc' : 'desc');
  const after: Position | undefined =
    sort === 'name'
      ? readCursor<[string, string]>(query.cursor, 'string', 'string')
      : readCursor<[number, string]>(query.cursor, 'number', 'string');
  // The sum keeps a narrowed list off `files_by_age`, where it would read every row that it passes over.
  const isNarrowed = Boolean(folderId || q || category || isPublic || uploadedVia);
  const key = sort === 'createdAt' && isNarrowed ? sql`created_at + 0` : sql.ref(column);

  let page = storedFiles(db).clearSelect().select('id').where('project_id', 'in', projectIds);
  if (folderId === 'root') page = page.where('folder_id', 'is', null);
  else if (folderId) page = page.where('folder_id', '=', folderId);
  if (q) page = page.where(nameContains(db, q));
  if (category) page = page.where('category', '=', category);
  if (isPublic) page = page.where('is_public', '=', toFlag(isPublic === 'true'));
  if (uploadedVia) page = page.where('uploaded_via', '=', uploadedVia);
  if (after) page = page.where(sql`(${key}, id)`, order === 'asc' ? '>' : '<', sql`(${sql.join(after)})`);
  // PostgreSQL does not see that a column that is null throughout leaves the order alone.
  if (folderId === 'root' && sort === 'name' && db.kind === 'postgres')
    page = page.orderBy('folder_id', order);

  const rows = await storedFiles(db)
    .where(
      'id',
      'in',
      page
        .orderBy(key, order)
        .orderBy('id', order)
        .limit(limit + 1),
    )
    .orderBy(column, order)
    .orderBy('id', order)
    .execute();
  return toPage(
    rows,
    limit,
    (row) => [row[column], row.id],
    (row) => toFileRecord(services, row),
  );
}
