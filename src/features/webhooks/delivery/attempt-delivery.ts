import type { DeliveryAttempt } from '../../../contract/dashboard/webhooks.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { DeliveryRow, WebhookRow } from '../../../platform/database/tables/webhooks.ts';
import { packageVersion } from '../../../platform/package-root.ts';
import type { Services } from '../../../platform/services.ts';
import { findFile, freshUrl } from '../../files/index.ts';
import { type AnyData, fileObjectsIn } from '../event-data.ts';
import { signatureHeader } from '../secrets.ts';
import type { Exchange, Sender } from './sender.ts';

export interface Claim {
  webhook: WebhookRow;
  delivery: DeliveryRow;
}

export interface Outcome extends Claim, Exchange {
  request: DeliveryAttempt['request'];
  startedAt: number;
  durationMs: number;
}

let userAgent: string | undefined;

/** The event is told as it happened, but with URLs that work now: a file made private since gets a signed one. */
async function bodyOf(services: Services, delivery: DeliveryRow): Promise<string> {
  const data: AnyData = JSON.parse(delivery.data);
  for (const file of fileObjectsIn(data)) {
    const stored = await findFile(services.db, file.fileId);
    const isStillPublic = file.isPublic && stored?.is_public === 1;
    Object.assign(file, freshUrl(services, stored ?? { id: file.fileId }, isStillPublic));
  }
  return JSON.stringify({
    id: delivery.event_id,
    type: delivery.type,
    createdAt: isoTime(delivery.created_at),
    data,
  });
}

export async function attemptDelivery(services: Services, sender: Sender, claim: Claim): Promise<Outcome> {
  const { webhook, delivery } = claim;
  const body = await bodyOf(services, delivery);
  const startedAt = services.clock.now();
  userAgent ??= `Stowage/${packageVersion()}`;
  const headers = {
    'Content-Type': 'application/json',
    'User-Agent': userAgent,
    'Service-Event-Id': delivery.event_id,
    'Service-Signature': signatureHeader(services.signer, webhook, body, startedAt),
  };
  const request = { url: webhook.url, headers, body };
  const start = performance.now();
  const exchange = await sender.post(request);
  return { ...claim, ...exchange, request, startedAt, durationMs: Math.round(performance.now() - start) };
}
