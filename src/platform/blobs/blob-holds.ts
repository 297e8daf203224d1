import { type Clock, MINUTE } from '../clock.ts';
import type { Database } from '../database/database.ts';
import { newId } from '../ids.ts';
import { timeUnchanged } from '../time-unchanged.ts';

const RENEW_MS = MINUTE;
/** Long, because a snapshot of SQLite blocks the renewals. The hold of a killed process ends this much later. */
const HOLD_MS = 15 * MINUTE;
/** How long a hold that looks expired gets to show that it is only the clock that has moved. */
const EXPIRED_HOLD_MS = 3 * RENEW_MS;

/** Stops every process from removing blobs, until the returned function is called. */
export async function holdBlobRemoval(db: Database, clock: Clock): Promise<() => Promise<void>> {
  const id = newId();
  const expiry = (): { expires_at: number } => ({ expires_at: clock.now() + HOLD_MS });
  await db.query
    .insertInto('blob_holds')
    .values({ id, ...expiry() })
    .execute();
  // If the database is out of reach the hold just runs out, and a blob that goes is reported as missing.
  const renew = (): unknown =>
    db.query
      .updateTable('blob_holds')
      .set(expiry())
      .where('id', '=', id)
      .execute()
      .catch(() => {});
  const renewal = setInterval(renew, RENEW_MS);
  return async () => {
    clearInterval(renewal);
    await db.query
      .deleteFrom('blob_holds')
      .where('id', '=', id)
      .execute()
      .catch(() => {});
  };
}

/**
 * Returns a function to call regularly, which ends the holds of killed processes. It goes by how long it has
 * seen a hold stay unrenewed, so a clock set forward ends no live hold, and one set back prolongs no dead one.
 */
export function watchHolds(db: Database, clock: Clock): () => Promise<void> {
  const timed = timeUnchanged((hold: { id: string; expires_at: number }) => `${hold.id} ${hold.expires_at}`);
  return async () => {
    const holds = await db.query.selectFrom('blob_holds').selectAll().execute();
    for (const { id, expires_at, unchangedMs } of timed(holds)) {
      if (unchangedMs >= (expires_at <= clock.now() ? EXPIRED_HOLD_MS : HOLD_MS))
        await db.query
          .deleteFrom('blob_holds')
          .where('id', '=', id)
          .where('expires_at', '=', expires_at)
          .execute();
    }
  };
}
