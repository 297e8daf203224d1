/** Every call to Stripe. Its library is loaded on the first of them. */
import type Stripe from 'stripe';
import type { StripeSettings } from '../../config/stripe-settings.ts';
import type { Price } from '../../contract/dashboard/billing.ts';
import { invalid } from '../../contract/errors.ts';
import { SECOND } from '../../platform/clock.ts';
import { errorCode, UnavailableError } from '../../platform/failures.ts';
import { lazy } from '../../platform/lazy.ts';
import type { Services } from '../../platform/services.ts';
import { hasEnded, type SeenSubscription } from './rules.ts';

const TIMEOUT_MS = 10 * SECOND;
/** Stripe allows a customer 500 subscriptions. */
const WHOLE_LIST = { limit: 1000 };

function toPrice({ unit_amount, currency, recurring }: Stripe.Price, quantity = 1): Price {
  const isFixed = unit_amount !== null && recurring?.usage_type !== 'metered';
  return {
    amount: isFixed ? unit_amount * quantity : null,
    currency,
    interval: recurring?.interval ?? 'month',
    intervalCount: recurring?.interval_count ?? 1,
  };
}

function toSeen(subscription: Stripe.Subscription): SeenSubscription {
  const { id, status, created, cancel_at, cancel_at_period_end } = subscription;
  const items = subscription.items.data.map(({ price, quantity, current_period_end }) => ({
    priceId: price.id,
    price: toPrice(price, quantity),
    periodEndsAt: current_period_end * SECOND,
  }));
  // Which of the two the portal sets depends on the subscription's billing mode.
  const atPeriodEnd = cancel_at_period_end ? (items[0]?.periodEndsAt ?? null) : null;
  return {
    id,
    status,
    createdAt: created * SECOND,
    endsAt: cancel_at ? cancel_at * SECOND : atPeriodEnd,
    items,
  };
}

function unlessMissing(error: unknown): undefined {
  if (errorCode(error) === 'resource_missing') return undefined;
  throw error;
}

export class StripeApi {
  readonly #client = lazy(async () => {
    const { default: Client } = await import('stripe');
    const url = this.settings.apiUrl ? new URL(this.settings.apiUrl) : undefined;
    const protocol = url?.protocol === 'http:' ? 'http' : 'https';
    return new Client(this.settings.secretKey, {
      telemetry: false,
      timeout: TIMEOUT_MS,
      maxNetworkRetries: 1,
      ...(url && { protocol, host: url.hostname, port: url.port || (protocol === 'http' ? 80 : 443) }),
    });
  });

  constructor(readonly settings: StripeSettings) {}

  /** What Stripe says of a failure can name the account, so it goes only to the log. */
  async #call<Result>(request: (stripe: Stripe) => Promise<Result>): Promise<Result> {
    const stripe = await this.#client();
    try {
      return await request(stripe);
    } catch (cause) {
      if (!(cause instanceof stripe.errors.StripeError)) throw cause;
      const { statusCode = 500 } = cause;
      const message =
        statusCode >= 500 || statusCode === 429
          ? 'Stripe is not answering.'
          : "Stripe refused the request, and this server's log says why.";
      throw new UnavailableError(message, { cause });
    }
  }

  async ping(): Promise<void> {
    await this.#call((stripe) => stripe.customers.list({ limit: 1 }));
  }

  /** The customer that a signed event is about, if any. Nothing else is taken from an event. */
  async customerOfEvent(body: Buffer, signature: string, now: number): Promise<string | undefined> {
    const { webhooks } = await this.#client();
    const { webhookSecret } = this.settings;
    let subject: { object?: unknown; id?: unknown; customer?: unknown };
    try {
      const event = webhooks.constructEvent(body, signature, webhookSecret, undefined, undefined, now);
      subject = { ...event.data.object };
    } catch {
      throw invalid(
        'Stripe-Signature',
        "This is not a snapshot event with a right signature from the last five minutes. Check STOWAGE_STRIPE_WEBHOOK_SECRET, this server's clock and the endpoint's payload style.",
      );
    }
    const customer = subject.object === 'customer' ? subject.id : subject.customer;
    return typeof customer === 'string' && /^\w{1,255}$/.test(customer) ? customer : undefined;
  }

  /** A price that can be subscribed to, or why it cannot. */
  async price(id: string): Promise<Price | string> {
    const price = await this.#call((stripe) => stripe.prices.retrieve(id).catch(unlessMissing));
    if (price === undefined)
      return `Stripe has no such price in ${this.settings.isLive ? 'live' : 'test'} mode`;
    if (!price.active) return 'its price is archived';
    if (price.recurring === null) return 'its price does not recur';
    const offered = toPrice(price);
    return offered.amount === null ? 'its price is not a flat rate' : offered;
  }

  /** The metadata is for the operator's eyes, and is never read back. */
  async createCustomer(workspace: { id: string; name: string }, email: string | undefined): Promise<string> {
    const details = { name: workspace.name, email, metadata: { stowage_workspace: workspace.id } };
    return (await this.#call((stripe) => stripe.customers.create(details))).id;
  }

  async deleteCustomer(id: string): Promise<void> {
    await this.#call((stripe) => stripe.customers.del(id));
  }

  /** Those that are not cancelled. A customer is `unknown` to the key of another account, or of the other mode. */
  subscriptionsOf(customer: string): Promise<SeenSubscription[] | 'deleted' | 'unknown'> {
    return this.#call(async (stripe) => {
      const found = await stripe.customers.retrieve(customer).catch(unlessMissing);
      if (found === undefined) return 'unknown';
      if (found.deleted) return 'deleted';
      return (await stripe.subscriptions.list({ customer, limit: 100 }).autoPagingToArray(WHOLE_LIST)).map(
        toSeen,
      );
    });
  }

  /** At once. With `credit`, the time that is paid for and unused goes to the customer's balance. */
  cancelSubscription(id: string, { credit }: { credit: boolean }): Promise<void> {
    return this.#call(async ({ subscriptions }) => {
      await subscriptions.cancel(id, { prorate: credit, invoice_now: credit }).catch(async (error) => {
        if (!hasEnded(await subscriptions.retrieve(id))) throw error;
      });
    });
  }

  async createCheckout(
    customer: string,
    price: string,
    pageUrl: string,
  ): Promise<{ id: string; url: string }> {
    const { id, url } = await this.#call((stripe) =>
      stripe.checkout.sessions.create({
        mode: 'subscription',
        customer,
        line_items: [{ price, quantity: 1 }],
        allow_promotion_codes: true,
        success_url: pageUrl,
        cancel_url: pageUrl,
      }),
    );
    if (url === null) throw new UnavailableError('Stripe gave no Checkout page.');
    return { id, url };
  }

  /** The ids of those that can still be paid, newest first. */
  async openCheckouts(customer: string): Promise<string[]> {
    const sessions = await this.#call((stripe) =>
      stripe.checkout.sessions.list({ customer, status: 'open', limit: 100 }).autoPagingToArray(WHOLE_LIST),
    );
    return sessions.map(({ id }) => id);
  }

  /** Afterwards none is open, but one may have been paid first. */
  expireCheckouts(ids: string[]): Promise<void> {
    return this.#call(async ({ checkout: { sessions } }) => {
      for (const id of ids) {
        await sessions.expire(id).catch(async (error) => {
          if ((await sessions.retrieve(id)).status === 'open') throw error;
        });
      }
    });
  }

  async portalUrl(customer: string, pageUrl: string): Promise<string> {
    const details = { customer, return_url: pageUrl };
    return (await this.#call((stripe) => stripe.billingPortal.sessions.create(details))).url;
  }
}

/** `Services`, where payments are on. */
export interface Payments extends Services {
  stripe: StripeApi;
}

const clients = new WeakMap<StripeSettings, StripeApi>();

export function withPayments(services: Services): Payments | undefined {
  const settings = services.settings.stripe;
  if (settings === undefined) return undefined;
  const stripe = clients.get(settings) ?? new StripeApi(settings);
  clients.set(settings, stripe);
  return { ...services, stripe };
}
