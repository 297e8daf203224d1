/** Deliveries that a person asks for: a test, one again, or all that failed. */
import { sql } from 'kysely';
import { type Delivery, type DeliveryStatus, TEST_EVENT } from '../../contract/dashboard/webhooks.ts';
import { ApiError } from '../../contract/errors.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { WebhookRow } from '../../platform/database/tables/webhooks.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { wakeDelivery } from './delivery/wake-delivery.ts';
import { canResend, getDeliveryRow, toDelivery } from './log/delivery-queries.ts';
import { auditWebhook } from './manage-webhooks.ts';
import { addDelivery } from './record-event.ts';
import { getWebhookRow } from './webhook-queries.ts';

async function getEnabled(db: Executor, actor: Actor, id: string): Promise<WebhookRow> {
  const webhook = await getWebhookRow(db, actor, id);
  if (webhook.disabled_reason !== null)
    throw new ApiError('INVALID_STATE', 'This webhook is disabled. Enable it first.');
  return webhook;
}

/** Starts their retry schedules again. One whose attempt is under way is left to it. */
async function oweAgain(
  services: Services,
  tx: Transaction,
  webhookId: string,
  ids: string[],
): Promise<void> {
  if (ids.length === 0) return;
  await tx.query
    .updateTable('webhook_deliveries')
    .set({ status: 'pending', next_attempt_at: services.clock.now(), failures: 0, ended_at: null })
    .where('id', 'in', ids)
    .where('leased_by', 'is', null)
    .execute();
  await wakeDelivery(services, tx, webhookId);
}

export function sendTestEvent(services: Services, actor: Actor, webhookId: string): Promise<Delivery> {
  return services.db.transaction(async (tx) => {
    const webhook = await getEnabled(tx, actor, webhookId);
    const data = JSON.stringify({ webhookId });
    const row = await addDelivery(services, tx, webhook, {
      id: newId(),
      type: TEST_EVENT,
      data,
      createdAt: services.clock.now(),
    });
    await auditWebhook(services, tx, actor, webhook, 'tested', 'Sent a test event through');
    return toDelivery(row);
  });
}

export function resendDelivery(
  services: Services,
  actor: Actor,
  webhookId: string,
  id: string,
): Promise<Delivery> {
  return services.db.transaction(async (tx) => {
    const webhook = await getEnabled(tx, actor, webhookId);
    if (!canResend(await getDeliveryRow(tx, webhookId, id)))
      throw new ApiError(
        'INVALID_STATE',
        'This event is erased, because its file was deleted. It cannot be sent again.',
      );
    await oweAgain(services, tx, webhookId, [id]);
    await auditWebhook(services, tx, actor, webhook, 'resent', 'Resent an event through');
    return toDelivery(await getDeliveryRow(tx, webhookId, id));
  });
}

async function resendWithStatus(
  services: Services,
  webhookId: string,
  status: DeliveryStatus,
  since: number,
): Promise<number> {
  let count = 0;
  for (let after = { created_at: since, id: '' }; ; ) {
    const rows = await services.db.query
      .selectFrom('webhook_deliveries')
      .select(['id', 'created_at', 'type', 'is_erased', 'failures'])
      .where('webhook_id', '=', webhookId)
      .where('status', '=', status)
      .where(sql<boolean>`(created_at, id) > (${after.created_at}, ${after.id})`)
      .orderBy('created_at')
      .orderBy('id')
      .limit(BATCH_SIZE)
      .execute();
    const last = rows.at(-1);
    if (last === undefined) return count;
    const failed = status === 'pending' ? rows.filter((row) => row.failures > 0) : rows;
    const ids = failed.filter(canResend).map((row) => row.id);
    await services.db.transaction((tx) => oweAgain(services, tx, webhookId, ids));
    count += ids.length;
    after = last;
  }
}

/** Sends now the events, from that time on, that were given up, were skipped or await a retry. Returns how many. */
export async function resendFailed(
  services: Services,
  actor: Actor,
  webhookId: string,
  since: number,
): Promise<number> {
  const webhook = await getEnabled(services.db, actor, webhookId);
  let count = 0;
  // Pending comes first, since the others become pending.
  for (const status of ['pending', 'failed', 'skipped'] as const)
    count += await resendWithStatus(services, webhookId, status, since);
  await auditWebhook(
    services,
    services.db,
    actor,
    webhook,
    'resent',
    `Resent ${count} failed ${count === 1 ? 'event' : 'events'} through`,
  );
  return count;
}
