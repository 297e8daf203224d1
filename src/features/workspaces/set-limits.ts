import { formatLimit, LIMIT_NAMES, LIMITS } from '../../contract/dashboard/limit-labels.ts';
import type { LimitOverrides } from '../../contract/plans.ts';
import { checkExpected, type Expected } from '../../contract/schemas/expected.ts';
import { toJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { type AuditedSetting, describeChanges, recordAudit } from '../audit/index.ts';
import { holdPlan } from './plans.ts';
import { getWorkspace, type Workspace } from './workspaces.ts';

export interface LimitsChange {
  plan?: string;
  /** Replaces all the overrides. */
  overrides?: LimitOverrides;
  expected?: Expected;
}

const AUDITED: AuditedSetting<Workspace>[] = [
  ['plan', ({ plan }) => plan, ({ plan }) => plan],
  ...LIMIT_NAMES.map(
    (name): AuditedSetting<Workspace> => [
      LIMITS[name].label.toLowerCase(),
      ({ overrides }) => overrides[name],
      ({ overrides, limits }) =>
        `${name in overrides ? '' : "the plan's "}${formatLimit(name, limits[name])}`,
    ],
  ),
];

/** Takes effect with the next request, and touches no file. */
export async function changeLimits(
  services: Services,
  tx: Transaction,
  actor: Actor,
  change: LimitsChange,
): Promise<Workspace> {
  await tx.lock(`workspace:${actor.workspaceId}`);
  const current = await getWorkspace(tx, actor.workspaceId);
  checkExpected(current, change.expected);
  const { plan = current.plan, overrides = current.overrides } = change;
  await holdPlan(tx, plan);
  await tx.query
    .updateTable('workspaces')
    .set({ plan, limit_overrides: toJson(overrides) })
    .where('id', '=', current.id)
    .execute();
  const changed = await getWorkspace(tx, current.id);
  const changes = describeChanges(AUDITED, current, changed);
  const summary = `Changed the limits: ${changes}`;
  if (changes)
    await recordAudit(services, tx, actor, { action: 'limits.changed', targetId: current.id, summary });
  return changed;
}

/** For the instance's administrator. */
export function setLimits(services: Services, actor: Actor, change: LimitsChange): Promise<Workspace> {
  return services.db.transaction((tx) => changeLimits(services, tx, actor, change));
}
