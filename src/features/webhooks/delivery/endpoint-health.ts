import type { Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { WebhookRow } from '../../../platform/database/tables/webhooks.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { hostOf } from '../webhook-queries.ts';
import type { Outcome } from './attempt-delivery.ts';
import { DISABLE_AFTER_MS, failingSince } from './retry-rules.ts';
import { TELL_OWNERS } from './tell-owners.ts';

export const noteSuccess = prepared((db, { id }: { id: string }) =>
  db.query
    .updateTable('webhooks')
    .set({ failing_since: null, last_failed_at: null })
    .where('id', '=', id)
    .where('failing_since', 'is not', null),
);

/** Finds nothing if the endpoint was disabled, deleted or given another URL during the attempt. */
const lockEnabled = prepared((db, { id, url }: { id: string; url: string }) =>
  db.query
    .selectFrom('webhooks')
    .selectAll()
    .where('id', '=', id)
    .where('url', '=', url)
    .where('disabled_reason', 'is', null)
    .where('deleted_at', 'is', null)
    .$if(db.kind === 'postgres', (query) => query.forUpdate()),
);

const markFailing = prepared((db, { id, since, now }: { id: string; since: number; now: number }) =>
  db.query.updateTable('webhooks').set({ failing_since: since, last_failed_at: now }).where('id', '=', id),
);

async function disable(services: Services, tx: Transaction, webhook: WebhookRow): Promise<void> {
  const now = services.clock.now();
  await tx.query
    .updateTable('webhooks')
    .set({ disabled_reason: 'failing', notice_due_at: now, updated_at: now })
    .where('id', '=', webhook.id)
    .execute();
  const actor = { workspaceId: webhook.workspace_id, userId: null, label: 'Stowage', address: null };
  const summary = `Disabled the webhook to ${hostOf(webhook)} after five days of failures`;
  await recordAudit(services, tx, actor, { action: 'webhook.disabled', targetId: webhook.id, summary });
  await services.queue.enqueue(tx, TELL_OWNERS, {});
  tx.afterCommit(() => services.log.warn({ webhookId: webhook.id }, summary));
}

export async function noteFailure(
  services: Services,
  tx: Transaction,
  { delivery, request, error }: Outcome,
): Promise<void> {
  const [webhook] = await lockEnabled(tx, { id: delivery.webhook_id, url: request.url });
  if (webhook === undefined) return;
  const now = services.clock.now();
  const since = failingSince(webhook, delivery.failures > 0, now);
  await markFailing(tx, { id: webhook.id, since, now });
  if (since !== webhook.failing_since) {
    const details = { webhookId: webhook.id, host: hostOf(webhook), cause: error };
    tx.afterCommit(() =>
      services.log.warn(details, 'A webhook endpoint is failing; its events will be retried'),
    );
  }
  if (now - since >= DISABLE_AFTER_MS) await disable(services, tx, webhook);
}
