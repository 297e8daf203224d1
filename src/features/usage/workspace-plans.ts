import type { WorkspacePlan } from '../../contract/dashboard/usage.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Services } from '../../platform/services.ts';
import { listWorkspaces, type Workspace } from '../workspaces/index.ts';
import { storedTotals, thisMonthsTotals } from './read-usage.ts';

export async function toWorkspacePlan(
  services: Services,
  { id, name, plan, planLabel, overrides, suspension }: Workspace,
): Promise<WorkspacePlan> {
  const { uploads, bytesServed } = await thisMonthsTotals(services, id);
  return {
    id,
    name,
    plan,
    planLabel,
    overrides,
    suspension,
    uploads,
    bytesServed,
    ...(await storedTotals(services.db, id)),
  };
}

/** Every workspace of the instance, oldest first. */
export async function listWorkspacePlans(
  services: Services,
  { limit, cursor }: PageQuery,
): Promise<Page<WorkspacePlan>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const plans: WorkspacePlan[] = [];
  for (const workspace of await listWorkspaces(services.db, limit + 1, afterId)) {
    plans.push(await toWorkspacePlan(services, workspace));
  }
  return toPage(
    plans,
    limit,
    ({ id }) => [id],
    (plan) => plan,
  );
}
