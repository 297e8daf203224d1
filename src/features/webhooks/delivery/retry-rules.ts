import { DAY, HOUR, MINUTE, SECOND } from '../../../platform/clock.ts';
import type { WebhookRow } from '../../../platform/database/tables/webhooks.ts';

const RETRY_WAITS_MS = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 10 * HOUR];
const JITTER = 0.2;

/** The longest that a delivery can have to wait, by how often it has failed. */
export const LONGEST_WAITS_MS = [0, ...RETRY_WAITS_MS.map((wait) => Math.round(wait * (1 + JITTER)))];

export const DISABLE_AFTER_MS = 5 * DAY;

/** The wait after a delivery's nth failure, or undefined when it is given up. `chance` is from 0 to 1. */
export function retryWaitMs(failures: number, chance = Math.random()): number | undefined {
  const wait = RETRY_WAITS_MS[failures - 1];
  return wait && Math.round(wait * (1 + JITTER * (2 * chance - 1)));
}

/**
 * When the endpoint's run of failures began, given one more now. A new event after five quiet days starts a new
 * run: an endpoint that is seldom called must not be disabled for two outages a month apart.
 */
export function failingSince(
  { failing_since, last_failed_at }: Pick<WebhookRow, 'failing_since' | 'last_failed_at'>,
  isRetry: boolean,
  now: number,
): number {
  const wasQuiet = !isRetry && now - (last_failed_at ?? now) > DISABLE_AFTER_MS;
  return wasQuiet ? now : (failing_since ?? now);
}
