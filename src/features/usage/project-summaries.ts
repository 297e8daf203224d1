import type { ProjectSummary } from '../../contract/dashboard/projects.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { Project } from '../../contract/schemas/projects.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getProject, listProjects, recentRefusals } from '../projects/index.ts';

/** Reads what the projects store and whom they refused, and gives the function that adds it to one. */
async function summarizer(
  services: Services,
  { workspaceId }: Scope,
  ids: string[],
): Promise<(project: Project) => ProjectSummary> {
  const totals = await services.db.query
    .selectFrom('storage_totals')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('project_id', 'in', ids)
    .execute();
  const refusals = await recentRefusals(services, ids);
  return (project) => {
    const stored = totals.find(({ project_id }) => project_id === project.id);
    const refusedOrigins = refusals
      .filter(
        ({ projectId, origin }) => projectId === project.id && !project.uploadCorsOrigins.includes(origin),
      )
      .map(({ origin, lastSeenAt }) => ({ origin, lastSeenAt }));
    return { ...project, storedFiles: stored?.files ?? 0, storedBytes: stored?.bytes ?? 0, refusedOrigins };
  };
}

export async function getProjectSummary(
  services: Services,
  scope: Scope,
  id: string,
): Promise<ProjectSummary> {
  const project = await getProject(services.db, scope, id);
  return (await summarizer(services, scope, [id]))(project);
}

export async function listProjectSummaries(
  services: Services,
  scope: Scope,
  query: PageQuery,
): Promise<Page<ProjectSummary>> {
  const { items, nextCursor } = await listProjects(services.db, scope, query);
  if (items.length === 0) return { items: [], nextCursor };
  const summarize = await summarizer(
    services,
    scope,
    items.map(({ id }) => id),
  );
  return { items: items.map(summarize), nextCursor };
}
