import QuickLRU from 'quick-lru';
import type { Billing, Offers, PlanLabel, Price } from '../../contract/dashboard/billing.ts';
import { DEFAULT_PLAN, MAX_PLANS } from '../../contract/plans.ts';
import { DAY, isoTime, MINUTE } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import { sharedCalls } from '../../platform/shared-calls.ts';
import { getWorkspace, listPlans } from '../workspaces/index.ts';
import { lockAccount } from './accounts.ts';
import { labelOf } from './reconcile.ts';
import { fallbackPlan, isRunning, NEW_STANDING } from './rules.ts';
import type { Payments } from './stripe-api.ts';

const SECOND_SHOWN_MS = 30 * DAY;

/** As last read. It asks Stripe nothing. */
export async function readBilling({ db, clock, stripe }: Payments, workspaceId: string): Promise<Billing> {
  // One transaction under the lock of a change, or a plan without its standing would look as if set by hand.
  const { account, workspace, plans } = await db.transaction(async (tx) => ({
    account: await lockAccount(tx, workspaceId),
    workspace: await getWorkspace(tx, workspaceId),
    plans: await listPlans(tx),
  }));
  const standing = account ? fromJson(account.standing) : NEW_STANDING;
  const { subscription, surplus } = standing;
  const labelled = (name: string): PlanLabel => ({ name, label: labelOf(plans, name) });
  const cancelledAt = Math.max(0, ...surplus.map((extra) => extra.cancelledAt ?? 0));
  return {
    plan: labelled(workspace.plan),
    fallbackPlan: labelled(fallbackPlan(standing, { plans, currentPlan: workspace.plan })),
    isSetByHand: subscription?.isInForce === true && subscription.plan !== workspace.plan,
    subscription: subscription && {
      status: subscription.status,
      plan: subscription.plan === null ? null : labelled(subscription.plan),
      price: subscription.price,
      isInForce: subscription.isInForce,
      periodEndsAt: isoTime(subscription.periodEndsAt),
      endsAt: isoTime(subscription.endsAt),
      graceEndsAt: isoTime(subscription.graceEndsAt),
    },
    maySubscribe: !isRunning(subscription) && workspace.suspension === null,
    hasPortal: Boolean(account?.customer_id),
    secondCancelledAt: clock.now() < cancelledAt + SECOND_SHOWN_MS ? isoTime(cancelledAt) : null,
    isTestMode: !stripe.settings.isLive,
  };
}

/** A price's amount never changes, so only its archiving can be a minute late, and Checkout looks again. */
export function offerReader({ db, stripe }: Payments): () => Promise<Offers> {
  const known = new QuickLRU<string, Price | string>({ maxSize: MAX_PLANS, maxAge: MINUTE });
  const readPrice = sharedCalls(async (id: string) => {
    const price = await stripe.price(id);
    known.set(id, price);
    return price;
  });
  return async () => {
    const result: Offers = { offers: [], unavailable: [] };
    for (const { name, label, limits, stripePriceId } of await listPlans(db)) {
      if (name === DEFAULT_PLAN) result.offers.push({ name, label, limits, price: null });
      if (stripePriceId === null) continue;
      const price = known.get(stripePriceId) ?? (await readPrice(stripePriceId));
      if (typeof price === 'string') result.unavailable.push({ name, label, reason: price });
      else result.offers.push({ name, label, limits, price });
    }
    return result;
  };
}
