// The members of Stripe's objects that the stand-in gives. Each has the name and type that the `stripe` package
// gives it, and `npm run typecheck` covers this folder.
import type Stripe from 'stripe';

export type Price = Pick<
  Stripe.Price,
  'id' | 'object' | 'active' | 'billing_scheme' | 'currency' | 'recurring' | 'type' | 'unit_amount'
>;

export type Customer = Pick<Stripe.Customer, 'id' | 'object' | 'email' | 'name' | 'metadata'>;

export type Item = Pick<Stripe.SubscriptionItem, 'id' | 'object' | 'quantity' | 'current_period_end'> & {
  price: Price;
};

export type Subscription = Pick<
  Stripe.Subscription,
  'id' | 'object' | 'cancel_at' | 'cancel_at_period_end' | 'created' | 'metadata' | 'status'
> & { customer: Customer['id']; items: Stripe.ApiList<Item> };

export type Checkout = Pick<
  Stripe.Checkout.Session,
  'id' | 'object' | 'cancel_url' | 'mode' | 'status' | 'subscription' | 'success_url' | 'url'
> & { customer: Customer['id'] };

export type Portal = Pick<Stripe.BillingPortal.Session, 'id' | 'object' | 'customer' | 'return_url' | 'url'>;

export type Invoice = Pick<Stripe.Invoice, 'id' | 'object' | 'customer' | 'status'>;

export type Subject = Customer | Subscription | Checkout | Invoice;

export type Event = Pick<Stripe.Event, 'id' | 'object' | 'created' | 'type'> & { data: { object: Subject } };

export type Failure = Pick<Stripe.StripeRawError, 'type' | 'code' | 'message' | 'param'>;

/** An error reply. Its messages, and its choice between 400 and 404, are the stand-in's own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly failure: Failure,
  ) {
    super(failure.message);
  }
}

export function badRequest(message: string, param?: string): Refusal {
  return new Refusal(400, { type: 'invalid_request_error', message, param });
}

/** An id in the path gives 404, and one in a parameter 400. */
export function missing(what: string, id: string, param?: string): Refusal {
  const message = `No such ${what}: '${id}'`;
  return new Refusal(param ? 400 : 404, {
    type: 'invalid_request_error',
    code: 'resource_missing',
    message,
    param,
  });
}

export function listOf<Entry>(data: Entry[], url: string): Stripe.ApiList<Entry> {
  return { object: 'list', data, has_more: false, url };
}
