import { type SelectQueryBuilder, sql } from 'kysely';
import type { Folder } from '../../../contract/dashboard/files.ts';
import { notFound } from '../../../contract/errors.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { FolderRow } from '../../../platform/database/tables/files.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { hasProject } from '../../projects/index.ts';
import { keptFiles, type StoredFile } from '../library/file-queries.ts';
import { joinPath } from '../library/path-rules.ts';

export type LocatedFolder = FolderRow & { path: string; parent: LocatedFolder | undefined };

/** A folder, or with the project's id for its own, the top of a project. */
export type Container = Pick<FolderRow, 'id' | 'project_id'>;

/** The last row of a batch in name order: its sort name, and its id. */
export type After = [string, string];
export const FROM_THE_START: After = ['', ''];

const selectFolder = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('folders').selectAll().where('id', '=', id),
);

export function topOf(projectId: string): Container {
  return { id: projectId, project_id: projectId };
}

export function within(parent: LocatedFolder | undefined, row: FolderRow): LocatedFolder {
  return { ...row, parent, path: joinPath(parent?.path, row.name) };
}

/** Undefined when the folder, or one above it, is deleted. */
export async function locateFolder(db: Executor, id: string): Promise<LocatedFolder | undefined> {
  const [row] = await selectFolder(db, { id });
  if (row === undefined || row.parent_id === row.id) return undefined;
  if (row.parent_id === row.project_id) return within(undefined, row);
  const parent = await locateFolder(db, row.parent_id);
  return parent && within(parent, row);
}

export async function getFolder(db: Executor, scope: Scope, id: string): Promise<LocatedFolder> {
  const folder = await locateFolder(db, id);
  if (folder === undefined || !(await hasProject(db, scope, folder.project_id))) throw notFound('folder');
  return folder;
}

export function subfoldersOf(
  db: Executor,
  parent: Container,
  after = FROM_THE_START,
): SelectQueryBuilder<Tables, 'folders', FolderRow> {
  return db.query
    .selectFrom('folders')
    .selectAll()
    .where('project_id', '=', parent.project_id)
    .where('parent_id', '=', parent.id)
    .where(sql`(sort_name, id)`, '>', sql`(${sql.join(after)})`)
    .where('id', '!=', parent.id)
    .orderBy('sort_name')
    .orderBy('id');
}

/** Those in quarantine too. */
export function filesIn(
  db: Executor,
  folder: Container,
  after = FROM_THE_START,
): SelectQueryBuilder<Tables, 'files', StoredFile> {
  const isTop = folder.id === folder.project_id;
  return keptFiles(db)
    .where('project_id', '=', folder.project_id)
    .where('folder_id', isTop ? 'is' : '=', isTop ? null : folder.id)
    .where(sql`(sort_name, id)`, '>', sql`(${sql.join(after)})`)
    .orderBy('folder_id')
    .orderBy('sort_name')
    .orderBy('id');
}

export function toFolder(folder: LocatedFolder): Folder {
  const { id, project_id: projectId, name, path } = folder;
  return {
    id,
    projectId,
    parentId: folder.parent?.id ?? null,
    name,
    path,
    createdAt: isoTime(folder.created_at),
  };
}

/** From the top down, without the folder itself. */
export function ancestorsOf({ parent }: LocatedFolder): LocatedFolder[] {
  return parent ? [...ancestorsOf(parent), parent] : [];
}
