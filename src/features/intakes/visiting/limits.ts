import { DAY, HOUR, MINUTE } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import {
  type RateLimit,
  type RateLimitStatus,
  rateLimited,
} from '../../../platform/rate-limits/rate-limit.ts';
import { rateLimitStatus, takeRate } from '../../../platform/rate-limits/shared-window.ts';

export interface VisitorLimit {
  rate: RateLimit;
  cause: string;
}

function limitOf(policy: string, limit: number, windowMs: number, cause: string): VisitorLimit {
  return { rate: { policy, limit, windowMs }, cause };
}

// Limits on a network address are wide, because a whole office can be behind one. But for the first, each intake
// counts by itself.
export const REQUESTS = limitOf(
  'intake-requests',
  30_000,
  MINUTE,
  'Too many requests have come from your network.',
);
export const GATE_REQUESTS = limitOf(
  'intake-gate',
  300,
  10 * MINUTE,
  'This page has been opened too often from your network.',
);
export const UPLOADS = limitOf(
  'intake-uploads',
  3000,
  10 * MINUTE,
  'Too many uploads have come from your network.',
);
export const WRONG_PASSWORDS = limitOf(
  'intake-passwords',
  30,
  10 * MINUTE,
  'Too many wrong passwords have come from your network.',
);

// These hold however many addresses a guesser has.
export const ALL_WRONG_PASSWORDS = limitOf(
  'intake-all-passwords',
  100,
  HOUR,
  'Too many wrong passwords have been tried on this page.',
);
export const WRONG_CODES = limitOf(
  'intake-wrong-codes',
  30,
  DAY,
  'Too many wrong codes have been tried for this email address.',
);
export const CODES = limitOf('intake-codes', 10, HOUR, 'Too many codes were asked for within an hour.');
export const SUBMISSION_UPLOADS = limitOf(
  'intake-submission',
  1000,
  DAY,
  'This submission has started too many uploads.',
);

export function spend(
  tx: Transaction,
  { rate, cause }: VisitorLimit,
  subject: string,
  now: number,
): Promise<RateLimitStatus> {
  return takeRate(tx, rate, { subject, now, cause });
}

/** For limits that count only failures: once one is used up, a right guess is refused like a wrong one. */
export async function checkUnspent(
  db: Executor,
  { rate, cause }: VisitorLimit,
  subject: string,
  now: number,
): Promise<void> {
  const rateStatus = await rateLimitStatus(db, rate, subject, now);
  if (rateStatus.remaining === 0) throw rateLimited(rateStatus, cause);
}
