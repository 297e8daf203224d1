// Checkout and the customer portal, as far as a browser test needs them.
import { type Account, find } from './account.ts';

export type PageReply = { html: string } | { redirect: string };

function page(title: string, buttons: Record<string, string>, back: string | null): PageReply {
  const pressable = Object.entries(buttons).map(
    ([value, label]) => `<button name="do" value="${value}">${label}</button>`,
  );
  const html = `<!doctype html><html lang="en"><title>${title}</title><h1>${title}</h1>
    <form method="post">${pressable.join('')}</form><a href="${back}">Back to Stowage</a>`;
  return { html };
}

export function checkoutPage(account: Account, id: string, action: string | null): PageReply {
  const { status, success_url, cancel_url } = find(account.checkouts, 'checkout session', id);
  if (status !== 'open') return page(`This checkout is ${status}`, {}, cancel_url);
  if (action !== 'pay') return page('Checkout', { pay: 'Pay' }, cancel_url);
  account.pay(id);
  return { redirect: success_url ?? '' };
}

export function portalPage(account: Account, id: string, action: string | null): PageReply {
  const { customer, return_url } = find(account.portals, 'portal session', id);
  const [subscription] = account.subscriptionsOf(customer);
  if (subscription === undefined) return page('No subscription', {}, return_url);
  if (action === 'pay') account.charge(subscription.id, 'paid');
  if (action === 'cancel') account.cancelAtPeriodEnd(subscription.id);
  if (subscription.status === 'past_due')
    return page('An invoice is open', { pay: 'Pay the invoice' }, return_url);
  if (subscription.cancel_at) return page('The subscription will end', {}, return_url);
  return page('The subscription is active', { cancel: 'Cancel it' }, return_url);
}
