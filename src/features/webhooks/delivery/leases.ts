/**
 * A worker takes a delivery by moving its next attempt a little past the timeout. If the worker dies, the
 * delivery simply comes due again.
 */
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { SECOND } from '../../../platform/clock.ts';
import { BATCH_SIZE } from '../../../platform/database/batches.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { Services } from '../../../platform/services.ts';
import type { Claim } from './attempt-delivery.ts';
import { LONGEST_WAITS_MS } from './retry-rules.ts';
import { TIMEOUT_MS } from './sender.ts';

const LEASE_MS = TIMEOUT_MS + 15 * SECOND;

interface Due {
  webhookId: string;
  now: number;
  limit: number;
}

/** The longest-waiting due deliveries of an endpoint that no other worker is taking. */
function isAmongDue(db: Executor, { webhookId, now, limit }: Due): RawBuilder<SqlBool> {
  const due = sql`select id from webhook_deliveries where webhook_id = ${webhookId} and next_attempt_at <= ${now} order by next_attempt_at limit ${limit}`;
  return db.kind === 'sqlite' ? sql`id in (${due})` : sql`id = any(array(${due} for update skip locked))`;
}

const selectWebhook = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('webhooks').selectAll().where('id', '=', id).where('deleted_at', 'is', null),
);

/** One index probe for each endpoint, however long a backlog is. */
export const selectWebhooksWithWork = prepared((db, { now }: { now: number }) =>
  db.query
    .selectFrom('webhooks')
    .select('id')
    .where('deleted_at', 'is', null)
    .where(
      sql<number>`(select min(next_attempt_at) from webhook_deliveries where webhook_id = webhooks.id and next_attempt_at is not null)`,
      '<=',
      now,
    ),
);

const leaseDue = prepared((db, due: Due & { workerId: string; until: number }) =>
  db.query
    .updateTable('webhook_deliveries')
    .set({ leased_by: due.workerId, next_attempt_at: due.until })
    .where(isAmongDue(db, due))
    .returningAll(),
);

const abandonDue = prepared((db, due: Due) =>
  db.query
    .updateTable('webhook_deliveries')
    .set({
      status: sql`case when attempt_count = 0 then 'skipped' else 'failed' end`,
      next_attempt_at: null,
      leased_by: null,
      ended_at: due.now,
    })
    .where(isAmongDue(db, due)),
);

/** Those of a disabled endpoint are ended as they come due, and can be resent later. */
export async function claimDue(
  { clock }: Services,
  tx: Transaction,
  workerId: string,
  webhookId: string,
  limit: number,
): Promise<Claim[]> {
  const [webhook] = await selectWebhook(tx, { id: webhookId });
  if (webhook === undefined) return [];
  const now = clock.now();
  if (webhook.disabled_reason !== null) {
    await abandonDue(tx, { webhookId, now, limit: BATCH_SIZE });
    return [];
  }
  const deliveries = await leaseDue(tx, { webhookId, now, limit, workerId, until: now + LEASE_MS });
  return deliveries.map((delivery) => ({ webhook, delivery }));
}

/** Makes deliveries due at once: those that one worker holds, or all that any does. */
export async function releaseLeases({ db, clock }: Services, workerId?: string): Promise<void> {
  const now = clock.now();
  await db.query
    .updateTable('webhook_deliveries')
    .set({ leased_by: null, next_attempt_at: now })
    .where('webhook_id', 'in', db.query.selectFrom('webhooks').select('id'))
    .where('next_attempt_at', '>', now)
    .where('next_attempt_at', '<=', now + LEASE_MS)
    .where('leased_by', workerId ? '=' : 'is not', workerId ?? null)
    .execute();
}

export async function renewLeases({ db, clock }: Services, workerId: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await db.query
    .updateTable('webhook_deliveries')
    .set({ next_attempt_at: clock.now() + LEASE_MS })
    .where('id', 'in', ids)
    .where('leased_by', '=', workerId)
    .execute();
}

/** A wait or a lease that is longer than any can be was timed before the clock was set back, and starts again. */
export async function shortenOverlongWaits({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  const waits = LONGEST_WAITS_MS.map((wait, failures) => `when failures = ${failures} then ${wait}`).join(
    ' ',
  );
  const latest = sql<number>`cast(${now} as bigint) + case when leased_by is not null then ${sql.lit(LEASE_MS)} ${sql.raw(waits)} end`;
  await db.query
    .updateTable('webhook_deliveries')
    .set({ next_attempt_at: latest })
    .where('webhook_id', 'in', db.query.selectFrom('webhooks').select('id'))
    .where('next_attempt_at', '>', now)
    .where('next_attempt_at', '>', latest)
    .execute();
}
