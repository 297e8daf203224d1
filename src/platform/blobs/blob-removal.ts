/**
 * Blobs go only on evidence: a row in `blob_removals`, written in the transaction that stopped referring to
 * them. A backup takes a hold first, so that every blob in its snapshot outlives the copy.
 */
import { SECOND } from '../clock.ts';
import { CommitUnknownError, type Executor, type Transaction } from '../database/database.ts';
import type { Job } from '../queue/queue.ts';
import type { Services } from '../services.ts';
import { watchHolds } from './blob-holds.ts';

const REMOVE_BLOBS: Job<Record<string, never>> = { name: 'remove-blobs', concurrency: 1 };
const REMOVALS_AT_ONCE = 32;
const RETRY_MS = 15 * SECOND;

export async function removeBlobsLater(
  services: Services,
  tx: Transaction,
  keys: (string | null)[],
): Promise<void> {
  const now = services.clock.now();
  const rows = keys.flatMap((key) => (key === null ? [] : [{ key, remove_after: now, created_at: now }]));
  if (rows.length === 0) return;
  await tx.query
    .insertInto('blob_removals')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await services.queue.enqueue(tx, REMOVE_BLOBS, {});
}

/** Whether any blob that was given up between these times is still in the store. */
export async function hasOwedRemovals(db: Executor, from: number, to: number): Promise<boolean> {
  const owed = db.query
    .selectFrom('blob_removals')
    .select('key')
    .where('created_at', '>=', from)
    .where('created_at', '<=', to);
  return (await owed.limit(1).executeTakeFirst()) !== undefined;
}

/** Removes fresh blobs that no row came to refer to. What cannot be removed now is owed. */
export async function abandonBlobs(services: Services, keys: string[]): Promise<void> {
  try {
    await Promise.all(keys.map((key) => services.blobs.delete(key)));
  } catch {
    await services.db
      .transaction((tx) => removeBlobsLater(services, tx, keys))
      .catch((err: unknown) =>
        services.log.warn({ err, keys }, 'Left unreferenced blobs for `stowage verify --prune`'),
      );
  }
}

/** Runs the transaction that refers to fresh blobs, and removes them if it certainly did not commit. */
export async function commitBlobs<Result>(
  services: Services,
  keys: string[],
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  try {
    return await services.db.transaction(work);
  } catch (error) {
    if (!(error instanceof CommitUnknownError)) await abandonBlobs(services, keys);
    throw error;
  }
}

export function workOnBlobRemovals(services: Services): void {
  const run = (): Promise<void> => removeDueBlobs(services);
  const endDeadHolds = watchHolds(services.db, services.clock);
  services.queue.work(REMOVE_BLOBS, run);
  services.queue.schedule({
    name: 'remove-owed-blobs',
    everyMs: RETRY_MS,
    run: () => endDeadHolds().then(run),
  });
}

async function removeDueBlobs({ db, blobs, clock, log }: Services): Promise<void> {
  for (;;) {
    const now = clock.now();
    // One statement: a removal that it sees beside no hold was committed before any later backup's snapshot.
    const due = await db.query
      .selectFrom('blob_removals')
      .select('key')
      // One that is further off than a retry was timed before the clock was set back.
      .where((where) => where('remove_after', '<=', now).or('remove_after', '>', now + RETRY_MS))
      .where(({ not, exists, selectFrom }) => not(exists(selectFrom('blob_holds').select('id'))))
      .limit(REMOVALS_AT_ONCE)
      .execute();
    if (due.length === 0) return;

    const keys = due.map((row) => row.key);
    const results = await Promise.allSettled(keys.map((key) => blobs.delete(key)));
    const removed = keys.filter((_, at) => results[at]?.status === 'fulfilled');
    await db.transaction(async (tx) => {
      if (removed.length > 0)
        await tx.query.deleteFrom('blob_removals').where('key', 'in', removed).execute();
      await tx.query
        .updateTable('blob_removals')
        .set({ remove_after: now + RETRY_MS })
        .where('key', 'in', keys)
        .execute();
    });
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) log.warn({ err: failure.reason }, 'Could not remove a blob; will try again');
    if (removed.length === 0) return;
  }
}
