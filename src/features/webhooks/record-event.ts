import type { DeliveredType } from '../../contract/dashboard/webhooks.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { DeliveryRow, MentionRow, WebhookRow } from '../../platform/database/tables/webhooks.ts';
import type { OutboxEvent } from '../../platform/events/outbox.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { wakeDelivery } from './delivery/wake-delivery.ts';
import { type AnyData, subjectsOf } from './event-data.ts';
import { eraseFromWebhookLog } from './log/erase-subjects.ts';
import { webhooksOf } from './webhook-queries.ts';

type Subscriber = Pick<WebhookRow, 'id' | 'events' | 'sources' | 'project_ids' | 'disabled_reason'>;

const selectSubscribers = prepared((db, scope: { workspaceId: string }) =>
  webhooksOf(db, scope).select(['id', 'events', 'sources', 'project_ids', 'disabled_reason']),
);
const insertDelivery = prepared((db, row: DeliveryRow) =>
  db.query.insertInto('webhook_deliveries').values(row),
);
const insertMention = prepared((db, row: MentionRow) => db.query.insertInto('webhook_mentions').values(row));

function wants({ id, events, sources, project_ids }: Subscriber, event: OutboxEvent): boolean {
  // It is about the whole workspace, so no source or project applies.
  if (event.type === 'usage.threshold') return fromJson(events).includes(event.type);
  return (
    id === event.linkedWebhookId ||
    (fromJson(events).includes(event.type) &&
      fromJson(sources).includes(event.source) &&
      (project_ids === null || fromJson(project_ids).includes(event.projectId)))
  );
}

export interface StoredEvent {
  id: string;
  type: DeliveredType;
  data: string;
  createdAt: number;
}

/** What a disabled endpoint misses is logged as skipped, so that it can be sent once the endpoint is back. */
export async function addDelivery(
  services: Services,
  tx: Transaction,
  webhook: Subscriber,
  event: StoredEvent,
): Promise<DeliveryRow> {
  const isOwed = webhook.disabled_reason === null;
  const row: DeliveryRow = {
    id: newId(),
    webhook_id: webhook.id,
    event_id: event.id,
    type: event.type,
    data: event.data,
    status: isOwed ? 'pending' : 'skipped',
    next_attempt_at: isOwed ? event.createdAt : null,
    leased_by: null,
    attempt_count: 0,
    failures: 0,
    last_response_status: null,
    is_erased: 0,
    created_at: event.createdAt,
    ended_at: isOwed ? null : event.createdAt,
  };
  await insertDelivery(tx, row);
  if (isOwed) await wakeDelivery(services, tx, webhook.id);
  return row;
}

async function addDeliveries(
  services: Services,
  tx: Transaction,
  webhooks: Subscriber[],
  event: OutboxEvent,
): Promise<void> {
  const data: AnyData = event.data;
  const stored = {
    id: newId(),
    type: event.type,
    data: JSON.stringify(data),
    createdAt: services.clock.now(),
  };
  for (const webhook of webhooks) {
    const { id } = await addDelivery(services, tx, webhook, stored);
    if (event.type === 'usage.threshold') continue;
    for (const subjectId of subjectsOf(data))
      await insertMention(tx, {
        delivery_id: id,
        subject_id: subjectId,
        project_id: event.projectId,
        erase_at: null,
      });
  }
}

/** Runs inside every upload's last transaction. With nobody listening it costs one read. */
export async function recordEvent(services: Services, tx: Transaction, event: OutboxEvent): Promise<void> {
  const webhooks = await selectSubscribers(tx, { workspaceId: event.workspaceId });
  const listening = webhooks.filter((webhook) => wants(webhook, event));
  if (listening.length > 0) await addDeliveries(services, tx, listening, event);
  if (event.type === 'file.deleted' && webhooks.length > 0)
    await eraseFromWebhookLog(services, tx, [event.data.fileId]);
}
