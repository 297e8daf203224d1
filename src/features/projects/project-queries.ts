import { type Expression, type RawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import { notFound } from '../../contract/errors.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { Project } from '../../contract/schemas/projects.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { ProjectRow } from '../../platform/database/tables/workspaces.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';

export const MAX_PROJECTS = 1000;

const selectProject = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('projects').selectAll().where('id', '=', id).where('deleted_at', 'is', null),
);

const selectOwner = prepared((db, { id }: { id: string }) =>
  db.query
    .selectFrom('projects')
    .select(['workspace_id', 'extra_extensions', 'image_presets'])
    .where('id', '=', id)
    .where('deleted_at', 'is', null),
);

type RulesRow = Pick<ProjectRow, 'extra_extensions' | 'image_presets'>;

function rulesIn(row: RulesRow): UploadRules {
  return {
    extraExtensions: row.extra_extensions ? fromJson(row.extra_extensions) : [],
    imagePresets: row.image_presets ? fromJson(row.image_presets) : {},
  };
}

export function toProject(row: ProjectRow): Project {
  return {
    id: row.id,
    workspaceId: row.workspace_id,
    name: row.name,
    ...rulesIn(row),
    uploadCorsOrigins: fromJson(row.cors_origins),
    retentionDays: row.retention_days,
    publicCacheSeconds: row.public_cache_seconds,
    stripPublicImages: row.strip_public_images === 1,
    createdAt: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
  };
}

export type UploadRules = Pick<Project, 'extraExtensions' | 'imagePresets'>;

/** Undefined unless the project exists, undeleted, within the scope. */
async function findInScope(db: Executor, scope: Scope, id: string): Promise<RulesRow | undefined> {
  const [row] = await selectOwner(db, { id });
  return row && inScope(scope, { workspace_id: row.workspace_id, project_id: id }) ? row : undefined;
}

export async function uploadRulesOf(
  db: Executor,
  scope: Scope,
  id: string,
): Promise<UploadRules | undefined> {
  const row = await findInScope(db, scope, id);
  return row && rulesIn(row);
}

export async function extraExtensionsOf(
  db: Executor,
  scope: Scope,
  id: string,
): Promise<string[] | undefined> {
  return (await uploadRulesOf(db, scope, id))?.extraExtensions;
}

export async function hasProject(db: Executor, scope: Scope, id: string): Promise<boolean> {
  return (await findInScope(db, scope, id)) !== undefined;
}

/** For another feature's query, whose `column` holds a project's id. */
export function projectSetting(
  setting: 'public_cache_seconds' | 'strip_public_images',
  column: `${string}.project_id`,
): RawBuilder<number> {
  return sql`(select ${sql.ref(setting)} from projects where projects.id = ${sql.ref(column)})`;
}

/** Likewise. An expiring URL carries this value, and stops working when it rises. */
export function urlEpochOf(column: `${string}.project_id`): RawBuilder<number> {
  return sql`(select urls_revoked_at from projects where projects.id = ${sql.ref(column)})`;
}

/** The same for a URL that reaches into several projects. */
export async function latestUrlEpoch(db: Executor, ids: string[]): Promise<number> {
  let epoch = 0;
  for (const id of ids) epoch = Math.max(epoch, (await selectProject(db, { id }))[0]?.urls_revoked_at ?? 0);
  return epoch;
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

/** A condition for another feature's query: that the project which `column` names has not been deleted. */
export function isLiveProject(column: `${string}.project_id`): Expression<boolean> {
  return sql`(select projects.deleted_at is null from projects where projects.id = ${sql.ref(column)})`;
}

/** A workspace's projects, deleted ones too, for another feature to join on. */
export function projectNames(
  db: Executor,
  workspaceId: string,
): SelectQueryBuilder<Tables, 'projects', Pick<ProjectRow, 'id' | 'name' | 'deleted_at'>> {
  return db.query
    .selectFrom('projects')
    .select(['id', 'name', 'deleted_at'])
    .where('workspace_id', '=', workspaceId);
}

/** Also answers for a deleted project. */
export async function workspaceIdOf(db: Executor, projectId: string): Promise<string | undefined> {
  const owner = db.query.selectFrom('projects').select('workspace_id').where('id', '=', projectId);
  return (await owner.executeTakeFirst())?.workspace_id;
}

/** The ids of the projects, in every workspace, whose files are deleted after a time. */
export async function projectsWithRetention(db: Executor): Promise<string[]> {
  const projects = await db.query
    .selectFrom('projects')
    .select('id')
    .where('retention_days', 'is not', null)
    .where('deleted_at', 'is', null)
    .execute();
  return projects.map(({ id }) => id);
}

export async function retentionDaysOf(db: Executor, id: string): Promise<number | null> {
  const [row] = await selectProject(db, { id });
  return row?.retention_days ?? null;
}
