/** Mail to owners. Each follows from a change of standing and is queued with it, so it goes once. */
import { GRACE_DAYS } from '../../contract/dashboard/billing.ts';
import type { Standing } from '../../platform/database/tables/billing.ts';
import type { Services } from '../../platform/services.ts';
import type { OwnerNotice } from '../accounts/index.ts';

/** It promises no working links, since the workspace may be suspended. */
const FILES_STAY = 'Moving to a smaller plan deletes no file, hides none and breaks no link.';

export function billingPageUrl({ settings }: Services, workspaceId: string): string {
  return `${settings.publicUrl}/w/${workspaceId}/billing`;
}

function notice(subject: string, paragraphs: string[], url: string): OwnerNotice {
  return { subject, heading: subject, paragraphs, button: { label: 'Open billing', url } };
}

function inWords(time: number): string {
  return `${new Date(time).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' })} UTC`;
}

/** `plans` has the labels of the workspace's plan before this read, and of the one that it has without paying. */
export function paymentNotice(
  { subscription: was }: Standing,
  { subscription: is }: Standing,
  plans: { current: string; fallback: string },
  url: string,
): OwnerNotice | undefined {
  const isDowngrade = plans.current !== plans.fallback;
  if (is?.isInForce && is.graceEndsAt !== null && is.graceEndsAt !== was?.graceEndsAt) {
    const failed =
      'Stripe could not collect the last payment. To put that right, update the card or pay the invoice.';
    const grace = `The workspace keeps the ${plans.current} plan for ${GRACE_DAYS} days, until ${inWords(is.graceEndsAt)}, unless the subscription is cancelled first. If it is still unpaid then, it moves to the ${plans.fallback} plan.`;
    return notice('A payment failed', isDowngrade ? [failed, grace, FILES_STAY] : [failed], url);
  }
  if (was?.isInForce && was.graceEndsAt !== null && !is?.isInForce && isDowngrade) {
    const remedy = is?.graceEndsAt ? 'Pay the open invoice' : 'Subscribe again';
    const moved = `The last payment was never made. ${remedy} to get the ${plans.current} plan back.`;
    return notice(`Moved to the ${plans.fallback} plan`, [moved, FILES_STAY], url);
  }
  return undefined;
}

export function secondSubscriptionNotice(url: string): OwnerNotice {
  const paragraphs = [
    'The workspace had two subscriptions, and needs only one. The extra one is cancelled, and will not be charged again.',
    "Any time that was paid for and not used is credited against your next invoices. For a refund instead, ask this server's administrator.",
  ];
  return notice('A second subscription was cancelled', paragraphs, url);
}
