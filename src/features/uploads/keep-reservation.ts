import { type Clock, MINUTE } from '../../platform/clock.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';

/** Longer than what remains of any transaction. */
const NEAR_LAPSE_MS = MINUTE;

/**
 * Call before extending a locked session's life, and check it against the time that this gives. Admission sees
 * only what is committed, so it would hand the quota of a session that lapses meanwhile to another upload.
 */
export async function keepReservation(clock: Clock, tx: Transaction, session: SessionRow): Promise<number> {
  if (session.lapses_at !== null && session.lapses_at < clock.now() + NEAR_LAPSE_MS)
    await tx.lock(`workspace:${session.workspace_id}`);
  return clock.now();
}
