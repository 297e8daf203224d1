/** What a customer's subscriptions mean for their workspace. No event's content comes into it. */
import { GRACE_DAYS, type Price } from '../../contract/dashboard/billing.ts';
import { DEFAULT_PLAN } from '../../contract/plans.ts';
import { DAY, HOUR } from '../../platform/clock.ts';
import type { KeptSubscription, Standing } from '../../platform/database/tables/billing.ts';

interface SeenItem {
  priceId: string;
  price: Price;
  periodEndsAt: number;
}

export interface SeenSubscription {
  id: string;
  status: string;
  createdAt: number;
  endsAt: number | null;
  items: SeenItem[];
}

/** What holds at the moment of a read. */
export interface Facts {
  subscriptions: SeenSubscription[];
  plans: { name: string; stripePriceId: string | null }[];
  currentPlan: string;
  now: number;
}

export const NEW_STANDING: Standing = {
  subscription: null,
  surplus: [],
  purchase: null,
  lastPlan: null,
  heldPlan: null,
  basePlan: null,
};

const CANCELLED_REMEMBERED = 20;

type Meaning = 'paid' | 'overdue' | 'resting' | 'unstarted' | 'ended';

/** Stripe may add to these. A status that is not here changes nothing. */
const MEANINGS: Record<string, Meaning> = {
  active: 'paid',
  trialing: 'paid',
  past_due: 'overdue',
  unpaid: 'overdue',
  paused: 'resting',
  incomplete: 'unstarted',
  incomplete_expired: 'ended',
  canceled: 'ended',
};

export function hasEnded({ status }: { status: string }): boolean {
  return MEANINGS[status] === 'ended';
}

/** One whose first payment has not gone through stands in the way of nothing, and expires by itself within a day. */
export function isRunning(subscription: { status: string } | null): boolean {
  return subscription !== null && !hasEnded(subscription) && MEANINGS[subscription.status] !== 'unstarted';
}

/** Whether Stripe will go on charging for it. */
export function willRenew(subscription: KeptSubscription | null): boolean {
  return subscription?.endsAt === null && ['active', 'trialing', 'past_due'].includes(subscription.status);
}

function existing(plans: Facts['plans'], name: string | null | undefined): string | null {
  return plans.find((plan) => plan.name === name)?.name ?? null;
}

function assess(seen: SeenSubscription, before: Standing, { plans, now }: Facts): KeptSubscription[] {
  const { id, status, endsAt, items } = seen;
  const earlier = before.subscription?.id === id ? before.subscription : undefined;
  const planOf = ({ priceId }: SeenItem): string | undefined =>
    plans.find(({ stripePriceId }) => stripePriceId === priceId)?.name;
  const item = items.find(planOf) ?? items[0];
  if (item === undefined) return [];
  // Whoever pays a price that its plan has since given up keeps that plan.
  const plan = planOf(item) ?? existing(plans, earlier?.plan);

  const meaning = MEANINGS[status];
  let graceEndsAt = meaning === undefined || meaning === 'overdue' ? (earlier?.graceEndsAt ?? null) : null;
  if (meaning === 'overdue') graceEndsAt ??= now + GRACE_DAYS * DAY;
  const isEarned = meaning === undefined ? (earlier?.isInForce ?? false) : meaning === 'paid';
  const isInForce = plan !== null && (graceEndsAt === null ? isEarned : now < graceEndsAt);
  return [{ id, status, ...item, plan, isInForce, endsAt, graceEndsAt }];
}

/** The best first: one that is paid up and renews, and among equals the one that counted before, or else the oldest. */
function ranked(before: Standing, facts: Facts): KeptSubscription[] {
  const faults = (candidate: KeptSubscription): boolean[] => [
    !isRunning(candidate),
    candidate.plan === null,
    !candidate.isInForce,
    candidate.graceEndsAt !== null,
    candidate.endsAt !== null,
    candidate.id !== before.subscription?.id,
  ];
  const rank = (candidate: KeptSubscription): number =>
    faults(candidate).reduce((sum, fault) => sum * 2 + Number(fault), 0);
  return facts.subscriptions
    .filter((seen) => !hasEnded(seen) && !before.surplus.some(({ id }) => id === seen.id))
    .sort((one, other) => one.createdAt - other.createdAt || (one.id < other.id ? -1 : 1))
    .flatMap((seen) => assess(seen, before, facts))
    .sort((one, other) => rank(one) - rank(other));
}

/** The plan that the workspace has without a subscription in force. */
export function fallbackPlan(
  { lastPlan, heldPlan, basePlan }: Standing,
  { plans, currentPlan }: Pick<Facts, 'plans' | 'currentPlan'>,
): string {
  if (currentPlan !== lastPlan) return currentPlan;
  return existing(plans, heldPlan) ?? existing(plans, basePlan) ?? DEFAULT_PLAN;
}

/** The next standing, whose `lastPlan` is the plan that the workspace is to have. */
export function decide(before: Standing, facts: Facts): Standing & { lastPlan: string } {
  const { currentPlan } = facts;
  const [subscription = null, ...others] = ranked(before, facts);
  // A subscription to something that is not a plan is the operator's business, and is left alone.
  const extra = others.filter((other) => other.plan !== null && isRunning(other));
  const surplus = [
    ...before.surplus.filter(({ cancelledAt }) => cancelledAt !== null).slice(-CANCELLED_REMEMBERED),
    ...before.surplus.filter(({ cancelledAt }) => cancelledAt === null),
    ...extra.map(({ id }) => ({ id, cancelledAt: null })),
  ];

  const paidPlan = subscription?.isInForce ? subscription.plan : null;
  const purchase = paidPlan === null ? before.purchase : `${subscription?.id} ${paidPlan}`;
  let { heldPlan, basePlan } = before;
  if (currentPlan !== before.lastPlan) heldPlan = currentPlan;
  if (heldPlan === paidPlan) heldPlan = null;
  if (purchase !== before.purchase && heldPlan !== null) {
    basePlan = heldPlan;
    heldPlan = null;
  }
  const lastPlan = heldPlan ?? paidPlan ?? existing(facts.plans, basePlan) ?? DEFAULT_PLAN;
  return { subscription, surplus, purchase, lastPlan, heldPlan, basePlan };
}

/** Daily, and when something is due to happen for which no event may come. */
export function nextReadAt({ subscription }: Standing, now: number): number {
  const { graceEndsAt = null, endsAt = null } = subscription ?? {};
  const times = [now + DAY];
  if (graceEndsAt !== null && graceEndsAt > now) times.push(graceEndsAt);
  // Stripe may take a moment to end it.
  if (endsAt !== null) times.push(endsAt > now ? endsAt : now + HOUR);
  return Math.min(...times);
}
