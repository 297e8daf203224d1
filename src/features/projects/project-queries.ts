import { notFound } from '../../contract/errors.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { Project } from '../../contract/schemas/projects.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { ProjectRow } from '../../platform/database/tables/workspaces.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';

export const MAX_PROJECTS = 1000;

const selectProject = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('projects').selectAll().where('id', '=', id).where('deleted_at', 'is', null),
);

const selectOwner = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('projects').select('workspace_id').where('id', '=', id).where('deleted_at', 'is', null),
);

export function toProject(row: ProjectRow): Project {
  return {
    id: row.id,
    workspaceId: row.workspace_id,
    name: row.name,
    uploadCorsOrigins: fromJson(row.cors_origins),
    retentionDays: row.retention_days,
    createdAt: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
  };
}

/** Whether the project exists, undeleted, within the scope. */
export async function hasProject(db: Executor, scope: Scope, id: string): Promise<boolean> {
  const [owner] = await selectOwner(db, { id });
  return owner !== undefined && inScope(scope, { workspace_id: owner.workspace_id, project_id: id });
}

export async function getProject(db: Executor, scope: Scope, id: string): Promise<Project> {
  const [row] = await selectProject(db, { id });
  if (row === undefined || !inScope(scope, { ...row, project_id: id })) throw notFound('project');
  return toProject(row);
}

/** Oldest first. */
export async function listProjects(
  db: Executor,
  scope: Scope,
  { limit, cursor }: PageQuery,
): Promise<Page<Project>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  let projects = db.query
    .selectFrom('projects')
    .selectAll()
    .where('workspace_id', '=', scope.workspaceId)
    .where('deleted_at', 'is', null)
    .where('id', '>', afterId);
  if (scope.projectIds) projects = projects.where('id', 'in', scope.projectIds);
  const rows = await projects
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, (row) => [row.id], toProject);
}

export async function allProjects(db: Executor, scope: Scope): Promise<Project[]> {
  return (await listProjects(db, scope, { limit: MAX_PROJECTS })).items;
}
