import type { Intake } from '../../../contract/intakes/intake.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { liveIntakes } from '../intake-queries.ts';
import { toIntake } from '../intake-shapes.ts';
import { newestFirst } from '../newest-first.ts';

export async function listIntakes(
  services: Services,
  scope: Scope,
  { projectId, ...page }: PageQuery & { projectId?: string },
): Promise<Page<Intake>> {
  let intakes = liveIntakes(services.db).where('workspace_id', '=', scope.workspaceId);
  if (scope.projectIds) intakes = intakes.where('project_id', 'in', scope.projectIds);
  if (projectId !== undefined) intakes = intakes.where('project_id', '=', projectId);
  const { items, nextCursor } = await newestFirst(intakes, 'id', page);
  return { items: items.map((row) => toIntake(services, row)), nextCursor };
}
