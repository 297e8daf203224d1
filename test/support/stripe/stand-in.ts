import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Account } from './account.ts';
import { answer } from './api.ts';
import { type Event, Refusal } from './objects.ts';
import { checkoutPage, portalPage } from './pages.ts';

const WEBHOOK_SECRET = 'whsec_standin';

interface Hold {
  request: RegExp;
  onHeld: (release: () => void) => void;
}

/** Stands in for Stripe on loopback. Its events wait until a test delivers them, in whatever order, or never. */
export class StripeStandIn {
  url = '';
  secretKey = 'sk_test_standin';
  /** The server under test, which gets the events, and whose clock this shares. */
  endpoint: { url: string; now(): number } = { url: '', now: Date.now };
  /** While set, API requests that it matches get a 500. */
  failing: RegExp | undefined;
  readonly requests: { request: string; status: number; headers: IncomingHttpHeaders }[] = [];
  readonly account = new Account(
    () => Math.floor(this.endpoint.now() / 1000),
    (event) => this.#events.push(event),
  );
  #events: Event[] = [];
  readonly #holds: Hold[] = [];
  readonly #replies = new Map<string, string>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.destroy(error));
  });

  /** All three together, so that no server under test has a key and Stripe's real address. */
  get env(): Record<string, string> {
    if (this.url === '') throw new Error('Start the stand-in before the server that uses it.');
    return {
      STOWAGE_STRIPE_SECRET_KEY: this.secretKey,
      STOWAGE_STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET,
      STOWAGE_STRIPE_API_URL: this.url,
    };
  }

  async start(): Promise<void> {
    // Longer than any test, so that it never closes a connection just as the client uses it again.
    this.#server.keepAliveTimeout = 600_000;
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  /** The events since the last call, oldest first. */
  takeEvents(): Event[] {
    return this.#events.splice(0);
  }

  /** An HMAC-SHA256 of the time, a dot and the body, which the `stripe` package verifies. */
  sign(body: string, { secret = WEBHOOK_SECRET, time = this.endpoint.now() } = {}): string {
    const seconds = Math.floor(time / 1000);
    return `t=${seconds},v1=${createHmac('sha256', secret).update(`${seconds}.${body}`).digest('hex')}`;
  }

  post(body: string, signature = this.sign(body)): Promise<Response> {
    const headers = { 'content-type': 'application/json; charset=utf-8', 'stripe-signature': signature };
    return fetch(`${this.endpoint.url}/api/v1/billing/stripe`, { method: 'POST', headers, body });
  }

  /** Each must be accepted. They are indented, so the signature holds only for the exact bytes. */
  async deliver(events = this.takeEvents()): Promise<void> {
    for (const event of events) {
      const response = await this.post(JSON.stringify(event, null, 2));
      const reply = await response.text();
      if (response.status !== 200) throw new Error(`${event.type} got ${response.status}: ${reply}`);
    }
  }

  /** Works out the reply to the next such request, and keeps it back. Resolves then, to the function that sends it. */
  hold(request: RegExp): Promise<() => void> {
    return new Promise((onHeld) => this.#holds.push({ request, onHeld }));
  }

  /** A POST that is repeated under one key gets its first reply. */
  #callApi(request: string, form: URLSearchParams, headers: IncomingHttpHeaders): string {
    if (this.failing?.test(request)) throw new Refusal(500, { type: 'api_error', message: 'An outage.' });
    if (headers.authorization !== `Bearer ${this.secretKey}`)
      throw new Refusal(401, { type: 'invalid_request_error', message: 'Invalid API Key provided.' });
    const key = headers['idempotency-key']?.toString();
    const reply =
      (key && this.#replies.get(key)) || JSON.stringify(answer(this.account, request, form, this.url));
    if (key) this.#replies.set(key, reply);
    return reply;
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, search } = new URL(incoming.url ?? '', this.url);
    const form = new URLSearchParams((await text(incoming)) || search);
    const [, area, id = ''] = pathname.split('/');
    if (area === 'checkout' || area === 'portal') {
      const reply = (area === 'checkout' ? checkoutPage : portalPage)(this.account, id, form.get('do'));
      if ('html' in reply) response.writeHead(200, { 'content-type': 'text/html' }).end(reply.html);
      else response.writeHead(303, { location: reply.redirect }).end();
      return;
    }

    const request = `${incoming.method} ${pathname}`;
    let [status, body] = [200, ''];
    try {
      body = this.#callApi(request, form, incoming.headers);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [status, body] = [error.status, JSON.stringify({ error: error.failure })];
    }
    this.requests.push({ request, status, headers: incoming.headers });
    const held = this.#holds.findIndex((hold) => hold.request.test(`${request}${search}`));
    const [hold] = held < 0 ? [] : this.#holds.splice(held, 1);
    if (hold) await new Promise<void>(hold.onHeld);
    response.writeHead(status, { 'content-type': 'application/json' }).end(body);
  }
}
