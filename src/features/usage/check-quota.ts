import { sql } from 'kysely';
import type { Limits } from '../../contract/plans.ts';
import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import { monthStart } from './months.ts';
import { type QuotaStanding, quotaRefusal } from './quota-rules.ts';

/**
 * One statement, and so one snapshot: an upload that completes meanwhile is seen as reserved or as counted,
 * never as both or neither.
 */
const selectStanding = prepared(
  (db, at: { workspaceId: string; projectId: string; month: number; now: number }) => ({
    compile: () =>
      sql<QuotaStanding>`
      select * from
        (select coalesce(sum(attempts), 0) as attempts, coalesce(sum(uploads), 0) as uploads
          from usage_days where workspace_id = ${at.workspaceId} and day >= ${at.month}) as monthly,
        (select coalesce(sum(bytes), 0) as "storedBytes"
          from storage_totals where workspace_id = ${at.workspaceId}) as kept,
        (select count(*) as "reservedUploads", coalesce(sum(size_bytes), 0) as "reservedBytes",
            count(case when project_id = ${at.projectId} then lapses_at end) as "pendingSessions"
          from upload_sessions where workspace_id = ${at.workspaceId} and ended_at is null
            and (lapses_at is null or lapses_at > ${at.now} or leased_until > ${at.now})) as live
    `.compile(db.query),
  }),
);

export interface QuotaRequest {
  workspaceId: string;
  projectId: string;
  limits: Limits;
  size: number;
}

function hasQuota({ monthlyUploads, monthlyAttempts, pendingSessions, storageBytes }: Limits): boolean {
  return (monthlyUploads ?? monthlyAttempts ?? pendingSessions ?? storageBytes) !== null;
}

/** Throws unless one more upload fits. The workspace stays locked until `tx`, which adds the upload, ends. */
export async function checkQuota(tx: Transaction, request: QuotaRequest, now: number): Promise<void> {
  const { workspaceId, projectId, limits, size } = request;
  if (!hasQuota(limits)) return;
  await tx.lock(`workspace:${workspaceId}`);
  const [standing] = await selectStanding(tx, { workspaceId, projectId, month: monthStart(now), now });
  const refusal = standing && quotaRefusal(limits, standing, size, now);
  if (refusal) throw refusal;
}
