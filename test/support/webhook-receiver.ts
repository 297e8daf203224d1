import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { Stowage } from './stowage.ts';

export type ReceivedEvent = ReturnType<typeof JSON.parse>;

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  signature: string;
  /** The body as it was signed. */
  raw: string;
  event: ReceivedEvent;
}

/** Ends the response, or leaves it hanging. */
type Responder = (response: ServerResponse, received: Received) => unknown;

/** An application's webhook endpoint, on a free loopback port. */
export class WebhookReceiver {
  port = 0;
  readonly requests: Received[] = [];
  /** A status to answer with, or a function that answers. */
  respond: number | Responder = 200;

  readonly #server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return;
    const { method = '', url: path = '', headers } = request;
    const received = {
      method,
      path,
      headers,
      signature: String(headers['service-signature']),
      raw,
      event: raw ? JSON.parse(raw) : {},
    };
    this.requests.push(received);
    if (typeof this.respond === 'number') response.writeHead(this.respond).end();
    else await this.respond(response, received);
  });

  get url() {
    return `http://127.0.0.1:${this.port}/hook`;
  }

  /** Starts, or comes back on the same port. */
  async start() {
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Registers itself with `stowage webhooks create` and the given flags. Gives `{ webhook, secret }`. */
  register(stowage: Stowage, { workspaceId }: { workspaceId: string }, ...flags: string[]) {
    return stowage.arrange(['webhooks', 'create', '--workspace', workspaceId, '--url', this.url, ...flags]);
  }

  /** The events of a type so far whose `data` has these members, each once however often it came. */
  events(type: string, data: Record<string, unknown> = {}): ReceivedEvent[] {
    const matching = this.requests
      .map(({ event }) => event)
      .filter(
        (event) =>
          event.type === type && Object.entries(data).every(([name, value]) => event.data[name] === value),
      );
    return [...new Map(matching.map((event) => [event.id, event])).values()];
  }

  /** Waits for such an event. */
  async event(type: string, data: Record<string, unknown> = {}): Promise<ReceivedEvent> {
    const message = `a ${type} event with ${JSON.stringify(data)}`;
    await expect.poll(() => this.events(type, data).length, { message }).toBeGreaterThan(0);
    return this.events(type, data)[0];
  }

  /** Waits for the nth request, counting from 1. */
  async request(nth: number) {
    await expect.poll(() => this.requests.length).toBeGreaterThanOrEqual(nth);
    return this.requests[nth - 1] as Received;
  }
}

/** One receiver for all the tests of a file or a `describe`. */
export function useReceiver() {
  const receiver = new WebhookReceiver();
  beforeAll(async () => {
    await receiver.start();
  });
  afterAll(() => receiver.stop());
  return receiver;
}

/** A receiver for the current test alone. */
export function startReceiver(respond: WebhookReceiver['respond'] = 200) {
  const receiver = Object.assign(new WebhookReceiver(), { respond });
  onTestFinished(() => receiver.stop());
  return receiver.start();
}
