import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '../../platform/database/database.ts';

/** Each file in a batch costs several statements and an event, while uploads to its project wait. */
export const FILES_PER_BATCH = 50;

/**
 * Repeats `work`, a transaction each time, for as long as it says that there is more. It rests for as long as it
 * worked, because an upload needs many turns of the event loop and would otherwise wait for a batch in each.
 */
export async function inGentleBatches(
  db: Database,
  work: (tx: Transaction) => Promise<boolean>,
): Promise<void> {
  for (;;) {
    const startedAt = performance.now();
    if (!(await db.transaction(work))) return;
    await sleep(performance.now() - startedAt);
  }
}
