// The routes of Stripe's API that Stowage calls.
import type Stripe from 'stripe';
import { type Account, find, newId } from './account.ts';
import { badRequest, type Checkout, type Customer, listOf, type Portal } from './objects.ts';

/** Refuses an unknown parameter, as Stripe does. The names are checked against the package's own. */
function accept<Params>(
  form: URLSearchParams,
  ...names: (keyof Params & string)[]
): (name: keyof Params & string) => string {
  for (const key of form.keys())
    if (!names.some((name) => name === key.split('[')[0]))
      throw badRequest(`Received unknown parameter: ${key}`, key);
  return (name) => form.get(name) ?? '';
}

function createCustomer(account: Account, form: URLSearchParams): Customer {
  const param = accept<Stripe.CustomerCreateParams>(form, 'name', 'email', 'metadata');
  const pairs = [...form].flatMap(([key, value]) =>
    key.startsWith('metadata[') ? [[key.slice(9, -1), value]] : [],
  );
  const customer: Customer = {
    id: newId('cus'),
    object: 'customer',
    name: param('name'),
    email: param('email'),
    metadata: Object.fromEntries(pairs),
  };
  account.customers.set(customer.id, customer);
  return customer;
}

function createCheckout(account: Account, form: URLSearchParams, origin: string): Checkout {
  const param = accept<Stripe.Checkout.SessionCreateParams>(
    form,
    'mode',
    'customer',
    'line_items',
    'allow_promotion_codes',
    'success_url',
    'cancel_url',
  );
  const price = find(account.prices, 'price', form.get('line_items[0][price]') ?? '', 'line_items');
  if (param('mode') !== 'subscription' || !price.recurring || !price.active)
    throw badRequest('Subscription mode needs an active, recurring price.');
  if (!form.has('line_items[0][quantity]')) throw badRequest('Quantity is required.');
  const id = newId('cs_test');
  const checkout: Checkout = {
    id,
    object: 'checkout.session',
    mode: 'subscription',
    status: 'open',
    customer: account.customer(param('customer')).id,
    subscription: null,
    success_url: new URL(param('success_url')).href,
    cancel_url: new URL(param('cancel_url')).href,
    url: `${origin}/checkout/${id}`,
  };
  account.checkouts.set(id, { ...checkout, priceId: price.id });
  return checkout;
}

function createPortal(account: Account, form: URLSearchParams, origin: string): Portal {
  const param = accept<Stripe.BillingPortal.SessionCreateParams>(form, 'customer', 'return_url');
  const id = newId('bps');
  const portal: Portal = {
    id,
    object: 'billing_portal.session',
    customer: account.customer(param('customer')).id,
    return_url: param('return_url'),
    url: `${origin}/portal/${id}`,
  };
  account.portals.set(id, portal);
  return portal;
}

/** `request` is a method and a path. Throws a `Refusal`. */
export function answer(account: Account, request: string, form: URLSearchParams, origin: string): object {
  const id = /\/((?:cus|sub|price|cs)_\w+)/.exec(request)?.[1] ?? '';
  const path = request.split(' ')[1] ?? '';
  switch (id ? request.replace(id, ':id') : request) {
    case 'GET /v1/prices/:id':
      return find(account.prices, 'price', id);
    case 'GET /v1/customers': {
      const limit = Number(accept<Stripe.CustomerListParams>(form, 'limit')('limit'));
      const present = [...account.customers.values()].filter((customer) => !('deleted' in customer));
      return { ...listOf(present.reverse().slice(0, limit), path), has_more: present.length > limit };
    }
    case 'POST /v1/customers':
      return createCustomer(account, form);
    case 'GET /v1/customers/:id':
      return find(account.customers, 'customer', id);
    case 'DELETE /v1/customers/:id':
      return account.deleteCustomer(id);
    case 'GET /v1/subscriptions': {
      const param = accept<Stripe.SubscriptionListParams>(form, 'customer', 'limit');
      return listOf(account.subscriptionsOf(param('customer')), path);
    }
    case 'GET /v1/subscriptions/:id':
      return find(account.subscriptions, 'subscription', id);
    case 'DELETE /v1/subscriptions/:id': {
      const param = accept<Stripe.SubscriptionCancelParams>(form, 'prorate', 'invoice_now');
      return account.cancel(id, {
        prorate: param('prorate') === 'true',
        invoice_now: param('invoice_now') === 'true',
      });
    }
    case 'POST /v1/checkout/sessions':
      return createCheckout(account, form, origin);
    case 'GET /v1/checkout/sessions': {
      const param = accept<Stripe.Checkout.SessionListParams>(form, 'customer', 'status', 'limit');
      if (param('status') !== 'open') throw badRequest('The stand-in lists only open sessions.');
      return listOf(account.openCheckoutsOf(param('customer')), path);
    }
    case 'GET /v1/checkout/sessions/:id':
      return find(account.checkouts, 'checkout session', id);
    case 'POST /v1/checkout/sessions/:id/expire':
      return account.expire(id);
    case 'POST /v1/billing_portal/sessions':
      return createPortal(account, form, origin);
    default:
      throw badRequest(`The stand-in has no route ${request}.`);
  }
}
