import { isIP, type LookupFunction } from 'node:net';
import type { Agent, Dispatcher } from 'undici';
import { SECOND } from '../clock.ts';
import { lazy } from '../lazy.ts';
import { allowedAddresses } from './address-guard.ts';
import type { AddressPolicy } from './address-rules.ts';
import type { Resolver } from './fair-resolver.ts';

const CONNECT_TIMEOUT_MS = 15 * SECOND;

export type OutboundRequest = Omit<Dispatcher.RequestOptions, 'origin' | 'path'> & { signal: AbortSignal };
export type OutboundReply = Dispatcher.ResponseData;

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
    timeout: CONNECT_TIMEOUT_MS,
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

/** Calls URLs that users chose, within the address rules. It follows no redirect and uses no proxy. */
export class OutboundClient {
  readonly #load: () => Promise<Agent>;
  #agent: Agent | undefined;

  constructor(policy: AddressPolicy, resolve?: Resolver) {
    this.#load = lazy(() => createAgent(policy, resolve));
  }

  async request({ origin, pathname, search }: URL, request: OutboundRequest): Promise<OutboundReply> {
    const { signal } = request;
    const agent = await this.#load();
    this.#agent = agent;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      // undici heeds the signal only once it has a connection.
      const giveUp = (): void => reject(signal.reason);
      signal.addEventListener('abort', giveUp);
      agent
        .request({ origin, path: pathname + search, ...request })
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', giveUp));
    });
  }

  /** Cuts off the requests under way. */
  async close(): Promise<void> {
    await this.#agent?.destroy();
  }
}
