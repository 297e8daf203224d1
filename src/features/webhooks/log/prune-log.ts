import { DAY, MINUTE } from '../../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import type { Database } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';

/** Counted from when a delivery ended. One that is owed is never removed. */
const RETENTION_MS = 30 * DAY;
/** By then no transaction that saw the endpoint can still add to its log. */
const DELETED_WEBHOOK_MS = 10 * MINUTE;

type Selection =
  [column: 'ended_at', operator: '<=', time: number] | [column: 'webhook_id', operator: '=', id: string];

function removeDeliveries(db: Database, ...[column, operator, value]: Selection): Promise<void> {
  return inBatches(db, async (tx) => {
    const deliveries = tx.query.selectFrom('webhook_deliveries').select('id').where(column, operator, value);
    const removed = await tx.query
      .deleteFrom('webhook_deliveries')
      .where(
        'id',
        'in',
        deliveries.limit(BATCH_SIZE).$if(tx.kind === 'postgres', (query) => query.forUpdate()),
      )
      .returning('id')
      .execute();
    const ids = removed.map(({ id }) => id);
    if (ids.length === 0) return 0;
    await tx.query.deleteFrom('webhook_attempts').where('delivery_id', 'in', ids).execute();
    await tx.query.deleteFrom('webhook_mentions').where('delivery_id', 'in', ids).execute();
    return ids.length;
  });
}

export function emptyLog(db: Database, webhookId: string): Promise<void> {
  return removeDeliveries(db, 'webhook_id', '=', webhookId);
}

export async function pruneLog({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  await removeDeliveries(db, 'ended_at', '<=', now - RETENTION_MS);
  const deleted = db.query
    .selectFrom('webhooks')
    .select('id')
    .where('deleted_at', '<=', now - DELETED_WEBHOOK_MS);
  for (const { id } of await deleted.execute()) {
    await emptyLog(db, id);
    await db.query.deleteFrom('webhooks').where('id', '=', id).execute();
  }
  await db.query
    .updateTable('webhooks')
    .set({ previous_sealed_secret: null, previous_secret_expires_at: null })
    .where('previous_secret_expires_at', '<=', now)
    .execute();
}
