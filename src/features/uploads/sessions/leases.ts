/**
 * Expiry is checked when an upload starts. From then on the upload holds a lease on its session, and a leased session
 * does not lapse. The upload keeps renewing the lease, and a sweep ends those that nobody renews.
 */
import { SECOND } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import { timeUnchanged } from '../../../platform/time-unchanged.ts';
import { foundIn, lockSession, updateSession } from './queries.ts';
import { endUpload, LEASE_MS } from './transitions.ts';

const RENEW_AFTER_MS = LEASE_MS / 4;
/** How long a lease must be seen overdue. A clock that is set forward makes a live one look so, for a second. */
const OVERDUE_GRACE_MS = 8 * SECOND;

/** Runs `work` under the lease that `start` takes. If `work` succeeds, it must have given the lease back. */
export async function withLease<Result>(
  { db, clock }: Services,
  id: string,
  start: (tx: Transaction, session: SessionRow) => Promise<SessionRow>,
  work: (leased: SessionRow) => Promise<Result>,
): Promise<Result> {
  const change = <Changed>(
    how: (tx: Transaction, session: SessionRow) => Promise<Changed>,
  ): Promise<Changed> =>
    db.transaction(async (tx) => how(tx, foundIn('any scope', await lockSession(tx, id))));
  const leased = await change(start);

  let renewAt = clock.now() + RENEW_AFTER_MS;
  const renewal = setInterval(async () => {
    const now = clock.now();
    if (now < renewAt) return;
    renewAt = Number.POSITIVE_INFINITY;
    // A failure here is an outage, which the upload's own commit will report.
    renewAt = await change((tx, session) =>
      updateSession(tx, session, { leased_until: now + LEASE_MS }),
    ).then(
      () => now + RENEW_AFTER_MS,
      () => now,
    );
  }, SECOND);
  try {
    return await work(leased);
  } catch (error) {
    await change(endUpload).catch(() => {});
    throw error;
  } finally {
    clearInterval(renewal);
  }
}

/** Makes the sweep that frees sessions which only the leases of dead processes keep from lapsing. */
export function deadLeaseSweep({ db, clock }: Services): () => Promise<void> {
  const timed = timeUnchanged(
    (lease: Pick<SessionRow, 'id' | 'leased_until'>) => `${lease.id} ${lease.leased_until}`,
  );
  return async () => {
    const now = clock.now();
    const overdue = await db.query
      .selectFrom('upload_sessions')
      .select(['id', 'leased_until'])
      .where('lapses_at', '<=', now)
      .where('leases', '>', 0)
      .where('leased_until', '<=', now)
      .execute();
    for (const { id, leased_until, unchangedMs } of timed(overdue)) {
      if (unchangedMs < OVERDUE_GRACE_MS) continue;
      await db.query
        .updateTable('upload_sessions')
        .set({ leases: 0 })
        .where((where) => where.and({ id, leased_until }))
        .execute();
    }
  };
}
