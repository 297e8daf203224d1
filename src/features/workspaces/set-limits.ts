import type { LimitOverrides, PlanName } from '../../contract/plans.ts';
import { toJson } from '../../platform/database/codec.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getWorkspace, type Workspace } from './workspaces.ts';

export interface LimitsChange {
  plan?: PlanName;
  /** Replaces all the overrides. */
  overrides?: LimitOverrides;
}

/** For the instance's administrator. Takes effect with the next request. */
export function setLimits(services: Services, actor: Actor, change: LimitsChange): Promise<Workspace> {
  return services.db.transaction(async (tx) => {
    await tx.lock(`workspace:${actor.workspaceId}`);
    const current = await getWorkspace(tx, actor.workspaceId);
    const { plan = current.plan, overrides = current.overrides } = change;
    await tx.query
      .updateTable('workspaces')
      .set({ plan, limit_overrides: toJson(overrides) })
      .where('id', '=', current.id)
      .execute();
    const overridden = Object.entries(overrides).map(
      ([name, value]) => `, ${name} to ${value ?? 'no limit'}`,
    );
    const summary = `Set the plan to ${plan}${overridden.join('')}`;
    await recordAudit(services, tx, actor, { action: 'limits.changed', targetId: current.id, summary });
    return getWorkspace(tx, current.id);
  });
}
