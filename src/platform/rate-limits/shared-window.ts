/** Exact sliding windows, kept in the database so that they hold across processes and restarts. */
import { sql } from 'kysely';
import { deleteOlderThan } from '../database/batches.ts';
import type { Database, Executor, Transaction } from '../database/database.ts';
import { prepared } from '../database/prepared.ts';
import type { Tables } from '../database/tables/index.ts';
import { newId } from '../ids.ts';
import { type RateLimit, type RateLimitStatus, rateLimited } from './rate-limit.ts';

const selectHits = prepared((db, { bucket, now }: { bucket: string; now: number }) =>
  db.query
    .selectFrom('rate_hits')
    .select(({ fn }) => [
      fn.countAll<number>().as('used'),
      fn.min<number | null>('expires_at').as('firstExpiry'),
    ])
    .where('bucket', '=', bucket)
    .where('expires_at', '>', now),
);

const insertHit = prepared((db, hit: Tables['rate_hits']) => db.query.insertInto('rate_hits').values(hit));

/** `subject` is whoever the limit is for: a key's id, an address, a digest of a mail address. */
function bucketOf(rate: RateLimit, subject: string): string {
  return `${rate.policy}:${subject}`;
}

export async function rateLimitStatus(
  db: Executor,
  rate: RateLimit,
  subject: string,
  now: number,
): Promise<RateLimitStatus> {
  const [hits] = await selectHits(db, { bucket: bucketOf(rate, subject), now });
  const resetMs = (hits?.firstExpiry ?? now + rate.windowMs) - now;
  return { ...rate, remaining: Math.max(0, rate.limit - (hits?.used ?? 0)), resetMs };
}

/** Uses one of the allowance, or throws `RATE_LIMITED` with `cause`. A rollback gives it back. */
export async function takeRate(
  tx: Transaction,
  rate: RateLimit,
  { subject, now, cause }: { subject: string; now: number; cause: string },
): Promise<RateLimitStatus> {
  const bucket = bucketOf(rate, subject);
  await tx.lock(`rate:${bucket}`);
  const rateStatus = await rateLimitStatus(tx, rate, subject, now);
  if (rateStatus.remaining === 0) throw rateLimited(rateStatus, cause);
  await insertHit(tx, { id: newId(), bucket, taken_at: now, expires_at: now + rate.windowMs });
  return { ...rateStatus, remaining: rateStatus.remaining - 1 };
}

/** Forgets expired uses. Those that a clock set back has left in the future count as made now. */
export async function pruneRateHits(db: Database, now: number): Promise<void> {
  await db.query
    .updateTable('rate_hits')
    .set({ taken_at: now, expires_at: sql`expires_at - taken_at + ${now}` })
    .where('expires_at', '>', now)
    .where('taken_at', '>', now)
    .execute();
  await deleteOlderThan(db, 'rate_hits', 'expires_at', now);
}

/** Gives back the latest use, for limits that count only failures: take before the try, return on success. */
export async function returnRate(db: Executor, rate: RateLimit, subject: string): Promise<void> {
  const hits = db.query.selectFrom('rate_hits').select('id').where('bucket', '=', bucketOf(rate, subject));
  await db.query
    .deleteFrom('rate_hits')
    .where('id', 'in', hits.orderBy('expires_at', 'desc').limit(1))
    .execute();
}
