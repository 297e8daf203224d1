import Stripe from 'stripe';
import { expect, onTestFinished } from 'vitest';
import type { Dashboard } from './dashboard.ts';
import { type Received, startReceiver, type WebhookReceiver } from './webhook-receiver.ts';

/** A registered receiver, and its log as the dashboard's routes give it. */
export class Endpoint {
  constructor(
    readonly owner: Dashboard,
    readonly receiver: WebhookReceiver,
    readonly id: string,
    readonly secret: string,
  ) {}

  get path() {
    return `/webhooks/${this.id}`;
  }

  async read() {
    return (await this.owner.get(this.path)).body.webhook;
  }

  /** Newest first. An event is listed from the moment its change commits, so this shows what was not sent too. */
  async deliveries(query = '') {
    return (await this.owner.get(`${this.path}/deliveries${query}`)).body.items;
  }

  async detail(deliveryId: string) {
    return (await this.owner.get(`${this.path}/deliveries/${deliveryId}`)).body;
  }

  /** Waits until the newest delivery has had that many attempts, and gives `{ delivery, attempts }`. */
  async attempted(count = 1) {
    await expect.poll(async () => (await this.deliveries())[0]?.attemptCount).toBeGreaterThanOrEqual(count);
    return this.detail((await this.deliveries())[0].id);
  }

  async sendTest() {
    expect((await this.owner.post(`${this.path}/test`)).status).toBe(202);
    return this.attempted();
  }

  /** By a verifier that we did not write, at the server's time. It throws if the signature is wrong or stale. */
  verify({ raw, signature }: Received, secret = this.secret) {
    return Stripe.webhooks.constructEvent(raw, signature, secret, 300, undefined, this.owner.stowage.now());
  }
}

/** An endpoint for the current test alone. */
export async function addEndpoint(
  owner: Dashboard,
  fields: object = {},
  respond?: WebhookReceiver['respond'],
) {
  const receiver = await startReceiver(respond);
  const { status, body } = await owner.post('/webhooks', { url: receiver.url, ...fields });
  expect(status, body.message).toBe(201);
  const endpoint = new Endpoint(owner, receiver, body.webhook.id, body.secret);
  onTestFinished(async () => void (await owner.delete(endpoint.path)));
  return endpoint;
}
