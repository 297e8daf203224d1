import { createHmac, randomBytes } from 'node:crypto';
import type { WebhookRow } from '../../platform/database/tables/webhooks.ts';
import type { KeyRing } from '../../platform/keys/key-ring.ts';
import type { SealedColumn } from '../../platform/keys/sealed-columns.ts';

const PURPOSE = 'webhook-secret';

export const SEALED_SECRETS: SealedColumn[] = [
  { table: 'webhooks', column: 'sealed_secret', owner: 'id', purpose: PURPOSE },
  { table: 'webhooks', column: 'previous_sealed_secret', owner: 'id', purpose: PURPOSE },
];

export function newSecret(signer: KeyRing, webhookId: string): { secret: string; sealed: string } {
  const secret = `whsec_${randomBytes(32).toString('hex')}`;
  return { secret, sealed: signer.seal(PURPOSE, webhookId, secret) };
}

export function isOverlapping(webhook: WebhookRow, now: number): boolean {
  return (webhook.previous_secret_expires_at ?? 0) > now;
}

/** The value of `Service-Signature`. The current secret signs first. */
export function signatureHeader(signer: KeyRing, webhook: WebhookRow, body: string, now: number): string {
  const seconds = Math.floor(now / 1000);
  const previous = isOverlapping(webhook, now) ? webhook.previous_sealed_secret : null;
  const signatures = [webhook.sealed_secret, ...(previous ? [previous] : [])].map((sealed) => {
    const secret = signer.unseal(PURPOSE, webhook.id, sealed);
    return `v1=${createHmac('sha256', secret).update(`${seconds}.${body}`).digest('hex')}`;
  });
  return [`t=${seconds}`, ...signatures].join(',');
}
