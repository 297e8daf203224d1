import { type Clock, MINUTE } from '../clock.ts';
import type { Database } from '../database/database.ts';
import { newId } from '../ids.ts';

/** Long, because a snapshot of SQLite blocks the renewals. The hold of a killed process ends this much later. */
const HOLD_MS = 15 * MINUTE;

/** Stops every process from removing blobs, until the returned function is called. */
export async function holdBlobRemoval(db: Database, clock: Clock): Promise<() => Promise<void>> {
  const id = newId();
  const expiry = (): { expires_at: number } => ({ expires_at: clock.now() + HOLD_MS });
  await db.query.deleteFrom('blob_holds').where('expires_at', '<=', clock.now()).execute();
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
  const renewal = setInterval(renew, MINUTE);
  return async () => {
    clearInterval(renewal);
    await db.query
      .deleteFrom('blob_holds')
      .where('id', '=', id)
      .execute()
      .catch(() => {});
  };
}
