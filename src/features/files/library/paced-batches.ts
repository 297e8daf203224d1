import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '../../../platform/database/database.ts';

/** Each file in a batch costs several statements and an event, while uploads to its project wait. */
export const FILES_PER_BATCH = 50;
const FEWEST_FILES = 10;
const TARGET_MS = 100;

/**
 * Repeats `work`, a transaction each time, for as long as it says that there is more. It rests for as long as it
 * worked, because an upload needs many turns of the event loop and would otherwise wait for a batch in each.
 * Batches shrink while they are slow, as with a distant database or many webhook endpoints.
 */
export async function inPacedBatches(
  db: Database,
  work: (tx: Transaction, size: number) => Promise<boolean>,
): Promise<void> {
  for (let size = FILES_PER_BATCH; ; ) {
    const startedAt = performance.now();
    if (!(await db.transaction((tx) => work(tx, size)))) return;
    const tookMs = performance.now() - startedAt;
    size = Math.max(FEWEST_FILES, Math.min(FILES_PER_BATCH, Math.round((size * TARGET_MS) / tookMs)));
    await sleep(tookMs);
  }
}
