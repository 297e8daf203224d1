import type { ProjectSummary } from '../../contract/dashboard/projects.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { Scope } from '../../platform/http/routes.ts';
import { getProject, listProjects } from './project-queries.ts';

function storageTotals(
  db: Executor,
  { workspaceId }: Scope,
  ids: string[],
): Promise<{ project_id: string; files: number; bytes: number }[]> {
  return db.query
    .selectFrom('storage_totals')
    .select(['project_id', 'files', 'bytes'])
    .where('workspace_id', '=', workspaceId)
    .where('project_id', 'in', ids)
    .execute();
}

export async function getProjectSummary(db: Executor, scope: Scope, id: string): Promise<ProjectSummary> {
  const project = await getProject(db, scope, id);
  const [stored] = await storageTotals(db, scope, [id]);
  return { ...project, storedFiles: stored?.files ?? 0, storedBytes: stored?.bytes ?? 0 };
}

export async function listProjectSummaries(
  db: Executor,
  scope: Scope,
  query: PageQuery,
): Promise<Page<ProjectSummary>> {
  const { items, nextCursor } = await listProjects(db, scope, query);
  const totals =
    items.length > 0
      ? await storageTotals(
          db,
          scope,
          items.map(({ id }) => id),
        )
      : [];
  const summaries = items.map((project) => {
    const stored = totals.find(({ project_id }) => project_id === project.id);
    return { ...project, storedFiles: stored?.files ?? 0, storedBytes: stored?.bytes ?? 0 };
  });
  return { items: summaries, nextCursor };
}
