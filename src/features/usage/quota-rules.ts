import { exactBytes } from '../../contract/byte-sizes.ts';
import { ApiError } from '../../contract/errors.ts';
import type { Limits } from '../../contract/plans.ts';
import { wholeSeconds } from '../../platform/rate-limits/rate-limit.ts';
import { monthStart } from './months.ts';

/** A slot can come free at any moment, as an upload finishes. */
const SLOT_RETRY_SECONDS = 5;

export interface QuotaStanding {
  attempts: number;
  uploads: number;
  storedBytes: number;
  /** Live sessions, which will use quota if they complete. */
  reservedUploads: number;
  reservedBytes: number;
  /** In the project. */
  pendingSessions: number;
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
  use: QuotaStanding,
  size: number,
  now: number,
): ApiError | undefined {
  const { monthlyUploads, storageBytes, monthlyAttempts, pendingSessions } = limits;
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
  if (exceeds(use.attempts + 1, monthlyAttempts)) {
    return new ApiError(
      'UPLOAD_ABUSE_DETECTED',
      `The workspace has started ${monthlyAttempts} uploads this month (UTC), the most that its plan allows, finished or not. Wait for the next month.`,
      { retryAfterSeconds: wholeSeconds(monthStart(now, 1) - now) },
    );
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
