import { isIP, type LookupFunction } from 'node:net';
import type { Agent, Dispatcher } from 'undici';
import type { DeliveryAttempt, HeaderValues } from '../../../contract/dashboard/webhooks.ts';
import { SECOND } from '../../../platform/clock.ts';
import { allowedAddresses } from '../../../platform/outbound/address-guard.ts';
import type { AddressPolicy } from '../../../platform/outbound/address-rules.ts';
import type { Resolver } from '../../../platform/outbound/fair-resolver.ts';
import { describeError, describeStatus } from './describe-failure.ts';

export const TIMEOUT_MS = 15 * SECOND;
const MAX_REPLY_BYTES = 20_000;

export type Exchange = Pick<DeliveryAttempt, 'response' | 'error'>;
type Reply = NonNullable<Exchange['response']>;

function storable(text: string): string {
  return text.replaceAll('\0', '\ufffd');
}

function loggedHeaders(headers: Dispatcher.ResponseData['headers']): HeaderValues {
  const kept = Object.entries(headers).filter(([name]) => name !== 'set-cookie');
  return Object.fromEntries(kept.map(([name, value]) => [name, [value].flat().join(', ')]));
}

/** The status alone decides, so a body that breaks off or never ends is only cut short. */
async function readReply({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Reply> {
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

/** The socket is given the addresses that passed, so a name cannot change between the check and the dial. */
async function createAgent(policy: AddressPolicy, resolve: Resolver | undefined): Promise<Agent> {
  const { default: undici } = await import('undici');
  const lookup: LookupFunction = (hostname, _options, answer) =>
    void allowedAddresses(hostname, policy, resolve).then(
      (addresses) => answer(null, addresses),
      (error) => answer(error, []),
    );
  // With `autoSelectFamily`, Node asks `lookup` for all addresses. Its own 250 ms for each is too short for a far host.
  const dial = undici.buildConnector({
    lookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 2 * SECOND,
    timeout: TIMEOUT_MS,
  });
  return new undici.Agent({
    keepAliveMaxTimeout: 30 * SECOND,
    connect(target, done): void {
      // Node does not call `lookup` for a literal address.
      const checked =
        isIP(target.hostname) === 0 ? Promise.resolve() : allowedAddresses(target.hostname, policy);
      checked.then(() => dial(target, done)).catch((error) => done(error, null));
    },
  });
}

/** Posts to endpoints, within the address rules. It follows no redirect and uses no proxy. */
export class Sender {
  #agent: Promise<Agent> | undefined;

  constructor(
    readonly policy: AddressPolicy,
    readonly options: { resolve?: Resolver; timeoutMs?: number } = {},
  ) {}

  /** Never rejects. */
  async post({ url, headers, body }: DeliveryAttempt['request']): Promise<Exchange> {
    const { resolve, timeoutMs = TIMEOUT_MS } = this.options;
    const deadline = new AbortController();
    const { signal } = deadline;
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    // undici heeds the signal only once it has a connection.
    const timedOut = new Promise<undefined>((end) => signal.addEventListener('abort', () => end(undefined)));
    try {
      this.#agent ??= createAgent(this.policy, resolve).catch((error: unknown) => {
        // Loading undici can fail for a passing reason.
        this.#agent = undefined;
        throw error;
      });
      const { origin, pathname, search } = new URL(url);
      const request = { origin, path: pathname + search, method: 'POST', headers, body, signal };
      const answer = await Promise.race([timedOut, this.#agent.then((agent) => agent.request(request))]);
      if (answer === undefined)
        return { response: null, error: `No reply came within ${timeoutMs / SECOND} seconds.` };
      return { response: await readReply(answer), error: describeStatus(answer.statusCode) };
    } catch (error) {
      return { response: null, error: describeError(error) };
    } finally {
      clearTimeout(timer);
    }
  }

  /** Cuts off the requests under way. */
  async close(): Promise<void> {
    await (await this.#agent)?.destroy();
  }
}
