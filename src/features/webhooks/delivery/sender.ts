import type { DeliveryAttempt, HeaderValues } from '../../../contract/dashboard/webhooks.ts';
import { SECOND } from '../../../platform/clock.ts';
import { webhookPolicy } from '../../../platform/outbound/address-rules.ts';
import { describeError } from '../../../platform/outbound/describe-error.ts';
import type { Resolver } from '../../../platform/outbound/fair-resolver.ts';
import { OutboundClient, type OutboundReply } from '../../../platform/outbound/outbound-client.ts';

export const TIMEOUT_MS = 15 * SECOND;
const MAX_REPLY_BYTES = 20_000;

export type Exchange = Pick<DeliveryAttempt, 'response' | 'error'>;
type Reply = NonNullable<Exchange['response']>;

function storable(text: string): string {
  return text.replaceAll('\0', '\ufffd');
}

function loggedHeaders(headers: OutboundReply['headers']): HeaderValues {
  const kept = Object.entries(headers).filter(([name]) => name !== 'set-cookie');
  return Object.fromEntries(kept.map(([name, value]) => [name, [value].flat().join(', ')]));
}

/** The status alone decides, so a body that breaks off or never ends is only cut short. */
async function readReply({ statusCode, headers, body }: OutboundReply): Promise<Reply> {
  const chunks: Buffer[] = [];
  let size = 0;
  let truncated = false;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      size += chunk.length;
      truncated = size > MAX_REPLY_BYTES;
      if (truncated) break;
    }
  } catch {
    truncated = true;
  }
  const text = Buffer.concat(chunks, Math.min(size, MAX_REPLY_BYTES)).toString();
  return { status: statusCode, headers: loggedHeaders(headers), body: storable(text), truncated };
}

/** Null for a success. */
function describeStatus(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  const advice = status >= 300 && status < 400 ? ' Redirects are not followed: register the final URL.' : '';
  return `The receiver answered ${status}.${advice}`;
}

/** Posts to endpoints, within the address rules. */
export class Sender {
  readonly #client: OutboundClient;
  readonly #timeoutMs: number;

  constructor(
    settings: Parameters<typeof webhookPolicy>[0],
    { resolve, timeoutMs = TIMEOUT_MS }: { resolve?: Resolver; timeoutMs?: number } = {},
  ) {
    this.#client = new OutboundClient(webhookPolicy(settings), resolve);
    this.#timeoutMs = timeoutMs;
  }

  /** Never rejects. */
  async post({ url, headers, body }: DeliveryAttempt['request']): Promise<Exchange> {
    const deadline = new AbortController();
    const { signal } = deadline;
    const timer = setTimeout(() => deadline.abort(), this.#timeoutMs);
    try {
      const answer = await this.#client.request(new URL(url), { method: 'POST', headers, body, signal });
      return { response: await readReply(answer), error: describeStatus(answer.statusCode) };
    } catch (error) {
      const timedOut = `No reply came within ${this.#timeoutMs / SECOND} seconds.`;
      return { response: null, error: signal.aborted ? timedOut : describeError(error) };
    } finally {
      clearTimeout(timer);
    }
  }

  /** Cuts off the requests under way. */
  close(): Promise<void> {
    return this.#client.close();
  }
}
