import { type RawBuilder, sql } from 'kysely';
import { exactBytes } from '../../contract/byte-sizes.ts';
import { ApiError } from '../../contract/errors.ts';
import type { Limits } from '../../contract/plans.ts';
import type { UploadSource } from '../../contract/schemas/files.ts';
import { wholeSeconds } from '../../platform/rate-limits/rate-limit.ts';
import { monthStart } from './months.ts';

/** A slot can come free at any moment, as an upload finishes. */
const SLOT_RETRY_SECONDS = 5;

export interface QuotaUse {
  attempts: number;
  intakeAttempts: number;
  uploads: number;
  bytesServed: number;
  storedBytes: number;
  /** Live sessions, which will use quota if they complete. */
  reservedUploads: number;
  reservedBytes: number;
  /** In the project. */
  pendingSessions: number;
  pendingIntakeSessions: number;
}

/** Tables of one row each, with the counted part of `QuotaUse`. The caller adds live sessions in the same statement. */
export function usedQuota(workspaceId: string, month: number): RawBuilder<unknown> {
  return sql`
    (select coalesce(sum(attempts), 0) as attempts, coalesce(sum(intake_attempts), 0) as "intakeAttempts",
        coalesce(sum(uploads), 0) as uploads, coalesce(sum(bytes_served), 0) as "bytesServed"
      from usage_days where workspace_id = ${workspaceId} and day >= ${month}) as monthly,
    (select coalesce(sum(bytes), 0) as "storedBytes" from storage_totals where workspace_id = ${workspaceId}) as kept`;
}

/** Whatever strangers send, the other half of a limit stays free for the workspace's own uploads. */
function intakeShare(limit: number | null): number | null {
  return limit === null ? null : Math.max(1, Math.floor(limit / 2));
}

function exceeds(use: number, limit: number | null): limit is number {
  return limit !== null && use > limit;
}

function waitForSlot(cause: string): ApiError {
  return new ApiError('RATE_LIMITED', `${cause} Complete or cancel one, or wait for one to finish.`, {
    retryAfterSeconds: SLOT_RETRY_SECONDS,
  });
}

/** Why one more upload of `size` bytes cannot be admitted. What waiting will not cure is named first. */
export function quotaRefusal(
  limits: Limits,
  use: QuotaUse,
  { size, via }: { size: number; via: UploadSource },
  now: number,
): ApiError | undefined {
  const { monthlyUploads, storageBytes, monthlyTrafficBytes, monthlyAttempts, pendingSessions } = limits;
  if (exceeds(use.uploads + 1, monthlyUploads)) {
    return new ApiError(
      'QUOTA_EXCEEDED',
      `The workspace has used its ${monthlyUploads} uploads for this month (UTC). Wait for the next, or ask for a larger plan.`,
    );
  }
  if (exceeds(use.storedBytes + size, storageBytes)) {
    return new ApiError(
      'QUOTA_EXCEEDED',
      `This file would take the workspace past its storage of ${exactBytes(storageBytes)}. Delete files, or ask for a larger plan.`,
    );
  }
  if (exceeds(use.bytesServed + 1, monthlyTrafficBytes)) {
    return new ApiError(
      'QUOTA_EXCEEDED',
      `The workspace has used its traffic of ${exactBytes(monthlyTrafficBytes)} for this month (UTC). Its files are still served. Wait for the next month, or ask for a larger plan.`,
    );
  }
  const untilNextMonth = { retryAfterSeconds: wholeSeconds(monthStart(now, 1) - now) };
  if (via === 'intake' && exceeds(use.intakeAttempts + 1, intakeShare(monthlyAttempts))) {
    const message = 'Intakes have started half of the uploads that the plan allows this month (UTC).';
    return new ApiError('UPLOAD_ABUSE_DETECTED', message, untilNextMonth);
  }
  if (exceeds(use.attempts + 1, monthlyAttempts)) {
    return new ApiError(
      'UPLOAD_ABUSE_DETECTED',
      `The workspace has started ${monthlyAttempts} uploads this month (UTC), the most that its plan allows, finished or not. Wait for the next month.`,
      untilNextMonth,
    );
  }
  if (via === 'intake' && exceeds(use.pendingIntakeSessions + 1, intakeShare(pendingSessions))) {
    const message = `Visitors have ${use.pendingIntakeSessions} uploads pending, the most that this page allows at once. Try again in a few seconds.`;
    return new ApiError('RATE_LIMITED', message, { retryAfterSeconds: SLOT_RETRY_SECONDS });
  }
  if (exceeds(use.pendingSessions + 1, pendingSessions)) {
    return waitForSlot(
      `The project has ${pendingSessions} pending upload sessions, the most that its plan allows.`,
    );
  }
  if (
    exceeds(use.uploads + use.reservedUploads + 1, monthlyUploads) ||
    exceeds(use.storedBytes + use.reservedBytes + size, storageBytes)
  ) {
    return waitForSlot("Uploads under way have reserved the rest of the workspace's quota.");
  }
  return undefined;
}
