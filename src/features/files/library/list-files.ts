/**
 * A page is found in an index alone, and only its own rows are then read. `files_by_folder` is in name order and
 * holds every column that is filtered or sorted by, so the worst case is one pass over a project's part of it.
 * With a filter on metadata, it is one pass over the files that have the rarest pair.
 */
import { type SelectQueryBuilder, sql } from 'kysely';
import type { FileListQuery, FileView } from '../../../contract/dashboard/files.ts';
import { MAX_SELECTION } from '../../../contract/dashboard/limits.ts';
import { invalid, notFound } from '../../../contract/errors.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { type FileRecord, MAX_METADATA_PAIRS } from '../../../contract/schemas/files.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { nameContains } from '../../../platform/database/name-keys.ts';
import { type Position, readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { allProjects, getProject } from '../../projects/index.ts';
import { getFolder } from '../folders/folder-queries.ts';
import { keptFiles, NOT_IN_QUARANTINE, storedFiles } from './file-queries.ts';
import { toFileRecord } from './file-shapes.ts';
import { filesWithMetadata, type MetadataPair, pairHashes } from './metadata-index.ts';

const SORT_COLUMNS = { createdAt: 'created_at', name: 'sort_name', size: 'size_bytes' } as const;

async function projectsToList(
  db: Executor,
  scope: Scope,
  { projectId, folderId }: FileView,
): Promise<string[]> {
  if (projectId) await getProject(db, scope, projectId);
  if (folderId && folderId !== 'root') {
    const folder = await getFolder(db, scope, folderId);
    if (projectId && folder.project_id !== projectId) throw notFound('folder');
    return [folder.project_id];
  }
  return projectId ? [projectId] : (await allProjects(db, scope)).map((project) => project.id);
}

/** The `metadata.<key>` parameters. A near miss is refused, since a script would take every file for a match. */
function metadataFilter(view: FileView): MetadataPair[] {
  const given = Object.entries(view).filter(([name]) => /^metadata\b/i.test(name));
  if (given.length > MAX_METADATA_PAIRS)
    throw invalid(
      'metadata',
      `Filter by at most ${MAX_METADATA_PAIRS} pairs, which is all that a file can have.`,
    );
  return given.map(([name, value]) => {
    if (name.startsWith('metadata.') && typeof value === 'string')
      return [name.slice('metadata.'.length), value];
    throw invalid('metadata', 'Write the filter as metadata.<key>=<value>, with each key once.');
  });
}

interface Search {
  projectIds: string[];
  hashes: string[];
}

/** Undefined when there is no project to look in. */
async function searchFor(db: Executor, scope: Scope, view: FileView): Promise<Search | undefined> {
  const hashes = await pairHashes(db, scope.workspaceId, metadataFilter(view));
  const projectIds = await projectsToList(db, scope, view);
  return projectIds.length === 0 ? undefined : { projectIds, hashes };
}

function orderOf({ sort, order }: FileView): 'asc' | 'desc' {
  return order ?? (sort === 'name' ? 'asc' : 'desc');
}

/** The ids of the files that pass the view's filters, in its order, from a position on. */
function idsInView(
  db: Executor,
  { projectIds, hashes }: Search,
  view: FileView,
  after?: Position,
): SelectQueryBuilder<Tables, 'files', { id: string }> {
  const { folderId, q, category, isPublic, uploadedVia, sort } = view;
  const order = orderOf(view);
  // The sum keeps a narrowed list off `files_by_age`, where it would read every row that it passes over.
  const isNarrowed = Boolean(folderId || q || category || isPublic || uploadedVia);
  let key = sort === 'createdAt' && isNarrowed ? sql`created_at + 0` : sql.ref(SORT_COLUMNS[sort]);
  let tieBreak = sql.ref('id');
  // The same values, under the names by which the metadata's index is ordered.
  if (sort === 'createdAt' && hashes.length > 0)
    [key, tieBreak] = [sql.ref('file_created_at'), sql.ref('file_id')];

  let ids = hashes.length > 0 ? filesWithMetadata(db, hashes) : keptFiles(db).clearSelect().select('id');
  ids = ids.where('project_id', 'in', projectIds).where(NOT_IN_QUARANTINE);
  if (folderId === 'root') ids = ids.where('folder_id', 'is', null);
  else if (folderId) ids = ids.where('folder_id', '=', folderId);
  if (q) ids = ids.where(nameContains(db, q));
  if (category) ids = ids.where('category', '=', category);
  if (isPublic) ids = ids.where('is_public', '=', toFlag(isPublic === 'true'));
  if (uploadedVia) ids = ids.where('uploaded_via', '=', uploadedVia);
  if (after)
    ids = ids.where(sql`(${key}, ${tieBreak})`, order === 'asc' ? '>' : '<', sql`(${sql.join(after)})`);
  // PostgreSQL does not see that a column that is null throughout leaves the order alone.
  if (folderId === 'root' && sort === 'name' && db.kind === 'postgres') ids = ids.orderBy('folder_id', order);
  return ids.orderBy(key, order).orderBy(tieBreak, order);
}

export async function listFiles(
  services: Services,
  scope: Scope,
  query: FileListQuery,
): Promise<Page<FileRecord>> {
  const { db } = services;
  const search = await searchFor(db, scope, query);
  if (search === undefined) return { items: [], nextCursor: null };

  const [column, order] = [SORT_COLUMNS[query.sort], orderOf(query)];
  const after: Position | undefined =
    query.sort === 'name'
      ? readCursor<[string, string]>(query.cursor, 'string', 'string')
      : readCursor<[number, string]>(query.cursor, 'number', 'string');
  const rows = await storedFiles(db)
    .where('id', 'in', idsInView(db, search, query, after).limit(query.limit + 1))
    .orderBy(column, order)
    .orderBy('id', order)
    .execute();
  return toPage(
    rows,
    query.limit,
    (row) => [row[column], row.id],
    (row) => toFileRecord(services, row),
  );
}

export async function countFiles(db: Executor, scope: Scope, view: FileView): Promise<number> {
  const search = await searchFor(db, scope, view);
  if (search === undefined) return 0;
  const { count } = await idsInView(db, search, view)
    .clearSelect()
    .clearOrderBy()
    .select(({ fn }) => fn.countAll().as('count'))
    .executeTakeFirstOrThrow();
  return Number(count);
}

/** For "Select all": the start of the list, as far as one selection goes. */
export async function listFileIds(db: Executor, scope: Scope, view: FileView): Promise<string[]> {
  const search = await searchFor(db, scope, view);
  if (search === undefined) return [];
  return (await idsInView(db, search, view).limit(MAX_SELECTION).execute()).map(({ id }) => id);
}
