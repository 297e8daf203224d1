import { sql } from 'kysely';
import type {
  Delivery,
  DeliveryAttempt,
  DeliveryDetail,
  DeliveryQuery,
} from '../../../contract/dashboard/webhooks.ts';
import { notFound } from '../../../contract/errors.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { AttemptRow, DeliveryRow } from '../../../platform/database/tables/webhooks.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { describeSubject, NOT_RESENT_ONCE_ERASED } from '../event-data.ts';
import { getWebhookRow } from '../webhook-queries.ts';

const MAX_ATTEMPTS_SHOWN = 50;

export function canResend({ is_erased, type }: Pick<DeliveryRow, 'is_erased' | 'type'>): boolean {
  return !(is_erased && NOT_RESENT_ONCE_ERASED.includes(type));
}

export function toDelivery(row: DeliveryRow): Delivery {
  return {
    id: row.id,
    eventId: row.event_id,
    type: row.type,
    subject: describeSubject(JSON.parse(row.data)),
    status: row.status,
    attemptCount: row.attempt_count,
    lastResponseStatus: row.last_response_status,
    nextAttemptAt: row.leased_by === null ? isoTime(row.next_attempt_at) : null,
    erased: row.is_erased === 1,
    canResend: canResend(row),
    createdAt: isoTime(row.created_at),
  };
}

function toAttempt(row: AttemptRow): DeliveryAttempt {
  const { response_status: status } = row;
  const reply = {
    headers: fromJson(row.response_headers),
    body: row.response_body,
    truncated: row.is_truncated === 1,
  };
  return {
    number: row.number,
    startedAt: isoTime(row.started_at),
    durationMs: row.duration_ms,
    succeeded: row.error === null,
    request: { url: row.url, headers: fromJson(row.request_headers), body: row.request_body },
    response: status === null ? null : { status, ...reply },
    error: row.error,
  };
}

/** Newest first. */
export async function listDeliveries(
  db: Executor,
  scope: Scope,
  webhookId: string,
  { limit, cursor, status }: DeliveryQuery,
): Promise<Page<Delivery>> {
  await getWebhookRow(db, scope, webhookId);
  const before = readCursor<[number, string]>(cursor, 'number', 'string');
  let deliveries = db.query.selectFrom('webhook_deliveries').selectAll().where('webhook_id', '=', webhookId);
  if (status) deliveries = deliveries.where('status', '=', status);
  if (before) deliveries = deliveries.where(sql<boolean>`(created_at, id) < (${before[0]}, ${before[1]})`);
  const rows = await deliveries
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, (row) => [row.created_at, row.id], toDelivery);
}

export async function getDeliveryRow(db: Executor, webhookId: string, id: string): Promise<DeliveryRow> {
  const row = await db.query
    .selectFrom('webhook_deliveries')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  if (row?.webhook_id !== webhookId) throw notFound('delivery');
  return row;
}

export async function getDelivery(
  db: Executor,
  scope: Scope,
  webhookId: string,
  id: string,
): Promise<DeliveryDetail> {
  await getWebhookRow(db, scope, webhookId);
  const row = await getDeliveryRow(db, webhookId, id);
  const attempts = await db.query
    .selectFrom('webhook_attempts')
    .selectAll()
    .where('delivery_id', '=', id)
    .where('number', '<=', row.attempt_count)
    .orderBy('number', 'desc')
    .limit(MAX_ATTEMPTS_SHOWN)
    .execute();
  return { delivery: toDelivery(row), attempts: attempts.map(toAttempt) };
}
