/**
 * Warns at 80% and 100% of each quota. A schedule looks for that, so uploads and downloads pay nothing for it.
 * A row in `usage_alerts` says that a warning is out, and commits together with its event and its mail.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  describeLevel,
  hasReached,
  QUOTAS,
  type QuotaLevel,
  quotaLevels,
  THRESHOLDS,
  type Threshold,
} from '../../contract/dashboard/thresholds.ts';
import { SECOND } from '../../platform/clock.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { UsageAlertRow } from '../../platform/database/tables/workspaces.ts';
import type { Schedule } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { mailOwners } from '../accounts/index.ts';
import { findWorkspace, listWorkspaces, type Workspace } from '../workspaces/index.ts';
import { monthName, monthStart } from './months.ts';
import { quotaTotals } from './read-usage.ts';

const EVERY_MS = 15 * SECOND;
/** The next run goes on where this many have left off. */
const BATCHES_A_RUN = 5;
/** Use must fall this many points below a threshold to arm it again, so hovering there sends nothing. */
const MARGIN = 10;

interface Review {
  workspace: Workspace;
  /** Warnings that may be given again. */
  outdated: UsageAlertRow[];
  /** Thresholds that are reached, with no warning out. */
  due: { level: QuotaLevel; thresholds: Threshold[] }[];
}

function isOutdated(alert: UsageAlertRow, level: QuotaLevel | undefined, month: number): boolean {
  if (level === undefined || (alert.limit_name !== 'storageBytes' && alert.month < month)) return true;
  const wasRaised = level.allowed > alert.limit_value;
  return !hasReached(level, alert.threshold - (wasRaised ? 0 : MARGIN));
}

/** Only of the workspaces that need something done. */
async function review(db: Executor, workspaces: Workspace[], month: number): Promise<Review[]> {
  if (workspaces.length === 0) return [];
  const ids = workspaces.map(({ id }) => id);
  const alerts = await db.query
    .selectFrom('usage_alerts')
    .selectAll()
    .where('workspace_id', 'in', ids)
    .execute();
  const limited = workspaces.filter(({ limits }) => QUOTAS.some((quota) => limits[quota] !== null));
  const totalsOf = await quotaTotals(
    db,
    limited.map(({ id }) => id),
    month,
  );

  return workspaces.flatMap((workspace) => {
    // Its files cannot be downloaded, as the warning would say. It is warned once it is restored.
    if (workspace.suspension) return [];
    const levels = quotaLevels(totalsOf(workspace.id), workspace.limits);
    const own = alerts.filter((alert) => alert.workspace_id === workspace.id);
    const outdated = own.filter((alert) =>
      isOutdated(
        alert,
        levels.find(({ limit }) => limit === alert.limit_name),
        month,
      ),
    );
    const isOut = ({ limit }: QuotaLevel, threshold: Threshold): boolean =>
      own.some(
        (alert) => alert.limit_name === limit && alert.threshold === threshold && !outdated.includes(alert),
      );
    const due = levels
      .map((level) => ({
        level,
        thresholds: THRESHOLDS.filter((at) => hasReached(level, at) && !isOut(level, at)),
      }))
      .filter(({ thresholds }) => thresholds.length > 0);
    return outdated.length + due.length > 0 ? [{ workspace, outdated, due }] : [];
  });
}

async function carryOut(
  services: Services,
  tx: Transaction,
  { workspace, outdated, due }: Review,
  month: number,
): Promise<void> {
  const { id: workspaceId, plan } = workspace;
  for (const alert of outdated) {
    await tx.query
      .deleteFrom('usage_alerts')
      .where('workspace_id', '=', workspaceId)
      .where('limit_name', '=', alert.limit_name)
      .where('threshold', '=', alert.threshold)
      .execute();
  }
  for (const { level, thresholds } of due) {
    for (const threshold of thresholds) {
      const alert = {
        workspace_id: workspaceId,
        limit_name: level.limit,
        threshold,
        limit_value: level.allowed,
        month,
      };
      await tx.query.insertInto('usage_alerts').values(alert).execute();
      const data = { workspaceId, plan, ...level, threshold, month: monthName(month) };
      await services.outbox.append(tx, { type: 'usage.threshold', workspaceId, data });
    }
    // One mail where both thresholds were passed at once.
    const { title, detail } = describeLevel(level);
    await mailOwners(services, tx, workspaceId, {
      subject: title,
      heading: title,
      paragraphs: [detail, `The workspace is on the ${workspace.planLabel} plan.`],
      button: { label: 'See plan and usage', url: `${services.settings.publicUrl}/w/${workspaceId}/usage` },
    });
  }
}

/** Looks again under a lock, since another process may have found the same. */
function warn(services: Services, workspaceId: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    await tx.lock(`usage-alerts:${workspaceId}`);
    const workspace = await findWorkspace(tx, workspaceId);
    const month = monthStart(services.clock.now());
    for (const found of await review(tx, workspace ? [workspace] : [], month))
      await carryOut(services, tx, found, month);
  });
}

export function thresholdSchedule(services: Services): Schedule {
  const { db, clock } = services;
  let after = '';
  return {
    name: 'check-usage-thresholds',
    everyMs: EVERY_MS,
    async run() {
      for (let batch = 0; batch < BATCHES_A_RUN; batch++) {
        const workspaces = await listWorkspaces(db, BATCH_SIZE, after);
        for (const { workspace } of await review(db, workspaces, monthStart(clock.now())))
          await warn(services, workspace.id);
        after = workspaces[BATCH_SIZE - 1]?.id ?? '';
        if (after === '') return;
        // SQLite answers without yielding, and requests must get their turn.
        await nextTurn();
      }
    },
  };
}
