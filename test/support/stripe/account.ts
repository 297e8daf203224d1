// A Stripe account: its objects, and what customers, banks and its operator do to them. Comments name the part
// of Stripe's documentation that describes a behaviour. The `stripe` package's comments hold the `api/` parts.
import { randomBytes } from 'node:crypto';
import type Stripe from 'stripe';
import {
  badRequest,
  type Checkout,
  type Customer,
  type Event,
  type Item,
  listOf,
  missing,
  type Portal,
  type Price,
  type Subject,
  type Subscription,
} from './objects.ts';

const MONTH_SECONDS = 30 * 86_400;

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(9).toString('hex')}`;
}

export function find<Found>(all: Map<string, Found>, what: string, id: string, param?: string): Found {
  const found = all.get(id);
  if (found === undefined) throw missing(what, id, param);
  return found;
}

export class Account {
  readonly prices = new Map<string, Price>();
  readonly customers = new Map<string, Customer | Stripe.DeletedCustomer>();
  readonly subscriptions = new Map<string, Subscription>();
  readonly checkouts = new Map<string, Checkout & { priceId: string }>();
  readonly portals = new Map<string, Portal>();
  /** The subscriptions whose unused time went to their customer's balance. */
  readonly credited: string[] = [];

  constructor(
    readonly seconds: () => number,
    readonly onEvent: (event: Event) => void,
  ) {}

  /** An event holds its object as it was at that moment. */
  #emit(type: Stripe.Event.Type, object: Subject): void {
    const data = { object: structuredClone(object) };
    this.onEvent({ id: newId('evt'), object: 'event', created: this.seconds(), type, data });
  }

  addPrice(unit_amount: number, changes: Partial<Price> = {}): string {
    const id = newId('price');
    this.prices.set(id, {
      id,
      object: 'price',
      active: true,
      billing_scheme: 'per_unit',
      currency: 'usd',
      type: 'recurring',
      recurring: {
        interval: 'month',
        interval_count: 1,
        meter: null,
        trial_period_days: null,
        usage_type: 'licensed',
      },
      unit_amount,
      ...changes,
    });
    return id;
  }

  /** For a parameter. A deleted customer can be retrieved, and nothing more (api/customers/delete). */
  customer(id: string): Customer {
    const customer = find(this.customers, 'customer', id, 'customer');
    if ('deleted' in customer) throw missing('customer', id, 'customer');
    return customer;
  }

  /** It cancels their subscriptions at once (api/customers/delete). */
  deleteCustomer(id: string): Stripe.DeletedCustomer {
    const customer = this.customer(id);
    for (const subscription of this.subscriptionsOf(id)) this.cancel(subscription.id);
    const deleted = { id, object: 'customer', deleted: true } as const;
    this.customers.set(id, deleted);
    this.#emit('customer.deleted', customer);
    return deleted;
  }

  /** Newest first, without the cancelled ones (api/subscriptions/list). */
  subscriptionsOf(customer: string): Subscription[] {
    const all = [...this.subscriptions.values()].reverse();
    return all.filter(
      (subscription) => subscription.customer === customer && subscription.status !== 'canceled',
    );
  }

  /** Newest first. Stowage needs only that the order is the same each time. */
  openCheckoutsOf(customer: string): Checkout[] {
    const all = [...this.checkouts.values()].reverse();
    return all.filter((checkout) => checkout.customer === customer && checkout.status === 'open');
  }

  /** Nothing at Stripe keeps a customer to one subscription (api/subscriptions/create). */
  subscribe(customer: string, priceId: string, changes: Partial<Subscription> = {}): Subscription {
    const item: Item = {
      id: newId('si'),
      object: 'subscription_item',
      price: find(this.prices, 'price', priceId, 'price'),
      quantity: 1,
      current_period_end: this.seconds() + MONTH_SECONDS,
    };
    const subscription: Subscription = {
      id: newId('sub'),
      object: 'subscription',
      customer: this.customer(customer).id,
      created: this.seconds(),
      status: 'active',
      cancel_at: null,
      cancel_at_period_end: false,
      metadata: {},
      items: listOf([item], '/v1/subscription_items'),
      ...changes,
    };
    this.subscriptions.set(subscription.id, subscription);
    this.#emit('customer.subscription.created', subscription);
    return subscription;
  }

  /** Only an open session can be paid or expired, and only it has a URL (api/checkout/sessions/expire). */
  #close(id: string, status: 'complete' | 'expired'): Checkout & { priceId: string } {
    const checkout = find(this.checkouts, 'checkout session', id);
    if (checkout.status !== 'open')
      throw badRequest(`This Checkout Session is ${checkout.status}, and not open.`);
    return Object.assign(checkout, { status, url: null });
  }

  expire(id: string): Checkout {
    const checkout = this.#close(id, 'expired');
    this.#emit('checkout.session.expired', checkout);
    return checkout;
  }

  pay(checkoutId: string): Subscription {
    const checkout = this.#close(checkoutId, 'complete');
    const subscription = this.subscribe(checkout.customer, checkout.priceId);
    checkout.subscription = subscription.id;
    this.#emit('checkout.session.completed', checkout);
    return subscription;
  }

  /** A cancelled subscription cannot be changed (api/subscriptions/cancel). */
  #changeable(id: string): Subscription {
    const subscription = find(this.subscriptions, 'subscription', id);
    if (subscription.status === 'canceled') throw badRequest('This subscription is canceled.');
    return subscription;
  }

  update(id: string, changes: Partial<Subscription>): void {
    this.#emit('customer.subscription.updated', Object.assign(this.#changeable(id), changes));
  }

  changePrice(id: string, priceId: string): void {
    const price = find(this.prices, 'price', priceId, 'price');
    const { items } = this.#changeable(id);
    this.update(id, { items: { ...items, data: items.data.map((item) => ({ ...item, price })) } });
  }

  /** A renewal that fails leaves it `past_due`, and paying the invoice makes it `active` (api/subscriptions/object). */
  charge(id: string, outcome: 'paid' | 'failed'): void {
    const { customer } = this.#changeable(id);
    const isPaid = outcome === 'paid';
    this.update(id, { status: isPaid ? 'active' : 'past_due' });
    const invoice = {
      id: newId('in'),
      object: 'invoice',
      customer,
      status: isPaid ? 'paid' : 'open',
    } as const;
    this.#emit(isPaid ? 'invoice.paid' : 'invoice.payment_failed', invoice);
  }

  /** Its status stays until then. Either member may say so (api/subscriptions/object). */
  cancelAtPeriodEnd(id: string, by: 'cancel_at' | 'cancel_at_period_end' = 'cancel_at'): void {
    const end = this.#changeable(id).items.data[0]?.current_period_end;
    this.update(id, by === 'cancel_at' ? { cancel_at: end } : { cancel_at_period_end: true });
  }

  /** With both options, unused time is credited against later invoices (billing/subscriptions/cancel). */
  cancel(id: string, { prorate, invoice_now }: Stripe.SubscriptionCancelParams = {}): Subscription {
    const subscription = this.#changeable(id);
    subscription.status = 'canceled';
    if (prorate && invoice_now) this.credited.push(id);
    this.#emit('customer.subscription.deleted', subscription);
    return subscription;
  }
}
