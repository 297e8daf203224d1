import type { WorkspacePlan } from '../../contract/dashboard/usage.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { mailOwners, type OwnerNotice } from '../accounts/index.ts';
import { getWorkspace, listWorkspaces, saveSuspension, type Workspace } from '../workspaces/index.ts';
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

function suspensionNotice({ settings }: Services, reason: string | null): OwnerNotice {
  if (reason === null) {
    const paragraphs = ['Its keys, tokens, intakes and URLs work again.'];
    return { subject: 'Workspace restored', heading: 'Your workspace is restored', paragraphs };
  }
  return {
    subject: 'Workspace suspended',
    heading: 'Your workspace is suspended',
    paragraphs: [
      `The server's administrator gave this reason: ${reason}`,
      'Its keys, tokens, uploads, intakes and download URLs stop working until they restore it. The suspension deletes nothing.',
      ...(settings.stripe
        ? ['If it has a subscription, that goes on being charged. You can still cancel it under Billing.']
        : []),
    ],
  };
}

/** Suspends a workspace, or with a null `reason` restores it, and tells its owners. */
export function setSuspension(services: Services, actor: Actor, reason: string | null): Promise<Workspace> {
  const { workspaceId } = actor;
  const button = { label: 'Open the dashboard', url: `${services.settings.publicUrl}/w/${workspaceId}` };
  return services.db.transaction(async (tx) => {
    if (await saveSuspension(services, tx, actor, reason))
      await mailOwners(services, tx, workspaceId, { ...suspensionNotice(services, reason), button });
    return getWorkspace(tx, workspaceId);
  });
}
