import { StowageError } from './error.ts';
import type { WebhookEvent } from './events.ts';

export { StowageError } from './error.ts';
export type * from './events.ts';
export type { ReadyFile } from './types.ts';

export interface VerifyOptions {
  /** How far the signature's time may be from now. Default 300. */
  toleranceSeconds?: number;
  now?: Date;
}

type RawBody = string | Uint8Array | ArrayBuffer;

function rejection(message: string): StowageError {
  return new StowageError('INVALID_SIGNATURE', message, { status: 400 });
}

function parseHeader(header: string): { timestamp: string; signatures: Uint8Array<ArrayBuffer>[] } {
  const parts = header.split(',').map((part) => part.trim());
  const timestamps = parts.filter((part) => part.startsWith('t='));
  const timestamp = timestamps[0]?.slice(2) ?? '';
  // There are two while a rotated secret overlaps the new one.
  const signatures = parts
    .filter((part) => /^v1=[0-9a-f]{64}$/.test(part))
    .map((part) => Uint8Array.from(part.slice(3).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16)));
  if (timestamps.length !== 1 || !/^\d{1,12}$/.test(timestamp) || signatures.length === 0) {
    throw rejection('The Service-Signature header is malformed. It should read t=<seconds>,v1=<hex>.');
  }
  return { timestamp, signatures };
}

function expectRawBody(body: RawBody): void {
  if (typeof body === 'string' || ArrayBuffer.isView(body) || body instanceof ArrayBuffer) return;
  throw new TypeError(
    'A webhook is verified on its raw body. Pass the text or bytes before any JSON parser runs.',
  );
}

/**
 * Checks a delivery's `Service-Signature` header against its raw body, and gives the event.
 * It rejects with the code INVALID_SIGNATURE if the header is missing, malformed, stale or wrong.
 */
export async function verifyWebhook(
  rawBody: RawBody,
  signatureHeader: string | string[] | null | undefined,
  secret: string | undefined,
  { toleranceSeconds = 300, now = new Date() }: VerifyOptions = {},
): Promise<WebhookEvent> {
  if (!secret?.trim()) throw new TypeError('The webhook secret is missing. It starts with whsec_.');
  if (!signatureHeader) throw rejection('The Service-Signature header is missing.');
  expectRawBody(rawBody);
  const { timestamp, signatures } = parseHeader(String(signatureHeader));
  const skew = Math.abs(Math.floor(now.getTime() / 1000) - Number(timestamp));
  if (!(skew <= toleranceSeconds)) {
    throw rejection(`The signature's time is ${skew} seconds from now. It is a replay, or a clock is wrong.`);
  }

  const encoder = new TextEncoder();
  const prefix = encoder.encode(`${timestamp}.`);
  const body = typeof rawBody === 'string' ? encoder.encode(rawBody) : new Uint8Array(rawBody);
  const signed = new Uint8Array(prefix.length + body.length);
  signed.set(prefix);
  signed.set(body, prefix.length);
  const hmac = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(secret.trim()), hmac, false, ['verify']);
  for (const signature of signatures) {
    // subtle.verify compares in constant time.
    if (await crypto.subtle.verify('HMAC', key, signature, signed))
      return JSON.parse(new TextDecoder().decode(body));
  }
  throw rejection(
    'The signature does not match. Check the secret, and that the body is exactly as it was sent.',
  );
}

/** `verifyWebhook` for a fetch Request, as in Next.js, Hono, Deno and Bun. It reads the body. */
export async function verifyWebhookRequest(
  request: Request,
  secret: string | undefined,
  options?: VerifyOptions,
): Promise<WebhookEvent> {
  return verifyWebhook(
    await request.arrayBuffer(),
    request.headers.get('service-signature'),
    secret,
    options,
  );
}
