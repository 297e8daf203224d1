import { ApiError } from '../../contract/errors.ts';
import {
  DEFAULT_PUBLIC_CACHE_SECONDS,
  type NewProject,
  type Project,
} from '../../contract/schemas/projects.ts';
import { deleteRowsOf } from '../../platform/database/batches.ts';
import { toFlag, toJson } from '../../platform/database/codec.ts';
import type { Database, Transaction } from '../../platform/database/database.ts';
import type { ProjectRow } from '../../platform/database/tables/workspaces.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Job } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { allProjects, getProject, MAX_PROJECTS, toProject } from './project-queries.ts';

/** Handled in `app`, which asks every feature to remove what it holds of the project. */
export const PURGE_PROJECT: Job<{ projectId: string }> = { name: 'purge-project', concurrency: 1 };

export async function insertProject(
  services: Services,
  tx: Transaction,
  actor: Actor,
  project: NewProject,
): Promise<Project> {
  await tx.lock(`projects:${actor.workspaceId}`);
  if ((await allProjects(tx, actor)).length >= MAX_PROJECTS) {
    throw new ApiError(
      'INVALID_STATE',
      `A workspace may have at most ${MAX_PROJECTS} projects. Delete one first.`,
    );
  }
  const now = services.clock.now();
  const row: ProjectRow = {
    id: newId(),
    workspace_id: actor.workspaceId,
    name: project.name,
    extra_extensions: toJson([...new Set(project.extraExtensions)]),
    cors_origins: toJson([...new Set(project.uploadCorsOrigins)]),
    retention_days: project.retentionDays ?? null,
    public_cache_seconds: project.publicCacheSeconds ?? DEFAULT_PUBLIC_CACHE_SECONDS,
    image_presets: toJson(project.imagePresets ?? {}),
    strip_public_images: toFlag(project.stripPublicImages ?? false),
    urls_revoked_at: 0,
    created_at: now,
    updated_at: now,
    deleted_at: null,
    purged_at: null,
  };
  await tx.query.insertInto('projects').values(row).execute();
  const summary = `Created the project "${row.name}"`;
  await recordAudit(services, tx, actor, { action: 'project.created', targetId: row.id, summary });
  return toProject(row);
}

export function createProject(services: Services, actor: Actor, project: NewProject): Promise<Project> {
  return services.db.transaction((tx) => insertProject(services, tx, actor, project));
}

/** The project and its files vanish at once; a job then removes them in batches. */
export function deleteProject(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const { name } = await getProject(tx, actor, id);
    await tx.query
      .updateTable('projects')
      .set({ deleted_at: services.clock.now() })
      .where('id', '=', id)
      .execute();
    await services.queue.enqueue(tx, PURGE_PROJECT, { projectId: id });
    const summary = `Deleted the project "${name}"`;
    await recordAudit(services, tx, actor, { action: 'project.deleted', targetId: id, summary });
  });
}

/** For a deleted workspace: its projects vanish, and only their ids are left for the purge. */
export async function closeProjects(
  { clock }: Services,
  tx: Transaction,
  workspaceId: string,
): Promise<void> {
  await tx.lock(`projects:${workspaceId}`);
  const emptied = {
    name: '',
    cors_origins: toJson<string[]>([]),
    extra_extensions: null,
    image_presets: null,
  };
  await tx.query
    .updateTable('projects')
    .set({ ...emptied, deleted_at: clock.now() })
    .where('workspace_id', '=', workspaceId)
    .execute();
}

export function removeProjectRows(db: Database, workspaceId: string): Promise<void> {
  return deleteRowsOf(db, 'projects', 'workspace_id', workspaceId);
}
