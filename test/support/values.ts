import { createHash } from 'node:crypto';
import { expect } from 'vitest';

export { DAY, HOUR, MINUTE, SECOND } from '../../src/platform/clock.ts';

export const MIB = 1024 * 1024;
export const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';
export const aUuid = expect.stringMatching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
export const aTimestamp = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

export function sha256(content: Uint8Array | string) {
  return createHash('sha256').update(content).digest('hex');
}

/** Text in which no two lines are alike, so that bytes out of order cannot go unnoticed. */
export function numberedText(length: number, tag = '') {
  const text = Buffer.alloc(length, '.');
  for (let at = 0; at < length; at += 512) text.write(`\n${tag}${at}`, at);
  return text;
}

export function times<Result>(count: number, run: (index: number) => Promise<Result>) {
  return Promise.all(Array.from({ length: count }, (_, index) => run(index)));
}

/** How many replies had each status. */
export function statusCounts(replies: { status: number }[]) {
  const counts: Record<number, number> = {};
  for (const { status } of replies) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}
