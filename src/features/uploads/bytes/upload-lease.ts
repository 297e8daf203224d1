/**
 * Expiry is checked when an upload starts. From then on the upload holds a lease on its session, renewed for as
 * long as it runs, and a leased session does not lapse. The lease of a process that died runs out by itself.
 */
import { MINUTE } from '../../../platform/clock.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import { keepReservation } from '../keep-reservation.ts';
import { lockSession, requireSession, updateSession } from '../session-queries.ts';
import { checkCanStartUpload, hasLapsed } from '../session-rules.ts';

const LEASE_MS = MINUTE;

/** The change that gives a lease back. `withLease` leaves this to `work`, to save a commit. */
export function released({ leases, leased_until }: SessionRow): Pick<SessionRow, 'leases' | 'leased_until'> {
  return leases > 1 ? { leases: leases - 1, leased_until } : { leases: 0, leased_until: 0 };
}

/**
 * Makes the session UPLOADING and runs `work` under a lease. `claim` may refuse, or add to the first change.
 * If `work` succeeds, its last transaction must have applied `released`.
 */
export async function withLease<Result>(
  { db, clock }: Services,
  id: string,
  work: (session: SessionRow) => Promise<Result>,
  claim?: (session: SessionRow) => Partial<SessionRow>,
): Promise<Result> {
  const leased = await db.transaction(async (tx) => {
    const session = requireSession(await lockSession(tx, id));
    const now = await keepReservation(clock, tx, session);
    checkCanStartUpload(session, now);
    const leases = session.leased_until > now ? session.leases + 1 : 1;
    return updateSession(tx, session, {
      status: 'UPLOADING',
      leases,
      leased_until: now + LEASE_MS,
      ...claim?.(session),
    });
  });

  // A failure here is an outage, which the upload's own commit will report.
  const adjust = (change: (session: SessionRow) => Partial<SessionRow>): Promise<void> =>
    db
      .transaction(async (tx) => {
        const session = await lockSession(tx, id);
        if (session?.leases && !hasLapsed(session, clock.now()))
          await updateSession(tx, session, change(session));
      })
      .catch(() => {});

  const renewal = setInterval(() => adjust(() => ({ leased_until: clock.now() + LEASE_MS })), LEASE_MS / 4);
  try {
    return await work(leased);
  } catch (error) {
    await adjust(released);
    throw error;
  } finally {
    clearInterval(renewal);
  }
}
