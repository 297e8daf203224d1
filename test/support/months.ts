import type { Stowage } from './stowage.ts';

/** Moves to the second day of the next UTC month, and gives that month's name. */
export async function nextMonth(stowage: Stowage) {
  const now = new Date(stowage.now());
  const target = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 2, 12);
  await stowage.advanceClock(target - now.getTime());
  return new Date(target).toISOString().slice(0, 7);
}
