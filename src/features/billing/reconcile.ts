/**
 * The one way that Stripe changes a plan: read the customer's subscriptions afresh, and apply the rules to them.
 * Events, a visit to the billing page and the daily schedule only say when.
 */
import type { Plan } from '../../contract/dashboard/plans.ts';
import { DAY, HOUR } from '../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../platform/database/batches.ts';
import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { BillingAccountRow, Standing } from '../../platform/database/tables/billing.ts';
import { UnavailableError } from '../../platform/failures.ts';
import type { Job } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { mailOwners } from '../accounts/index.ts';
import { changeLimits, getWorkspace, listPlans } from '../workspaces/index.ts';
import { beginRead, deleteAccount, dueWorkspaces, lockAccount, updateAccount } from './accounts.ts';
import { billingPageUrl, paymentNotice, secondSubscriptionNotice } from './notices.ts';
import { decide, fallbackPlan, hasEnded, isRunning, nextReadAt, type SeenSubscription } from './rules.ts';
import type { Payments } from './stripe-api.ts';

export const RECONCILE: Job<{ workspaceId: string }> = { name: 'reconcile-billing', concurrency: 4 };

/** As long as a Checkout page can stay open. */
const CLOSED_KEPT_MS = DAY;

/** Paying customers must not lose their plans, or be forgotten while billed, because the wrong key was set. */
export class WrongKeyError extends UnavailableError {
  constructor() {
    super("This server's Stripe key is not of the account or mode that this workspace pays through.");
  }
}

export function queueReconcile({ queue }: Services, tx: Transaction, workspaceId: string): Promise<void> {
  return queue.enqueue(tx, RECONCILE, { workspaceId }, { group: workspaceId });
}

export function labelOf(plans: Plan[], name: string): string {
  return plans.find((plan) => plan.name === name)?.label ?? name;
}

function uncancelled({ surplus }: Standing): string[] {
  return surplus.filter(({ cancelledAt }) => cancelledAt === null).map(({ id }) => id);
}

async function applyRules(
  services: Services,
  tx: Transaction,
  { workspace_id: workspaceId, standing }: BillingAccountRow,
  subscriptions: SeenSubscription[],
): Promise<Standing> {
  const before = fromJson(standing);
  const { plan: currentPlan } = await getWorkspace(tx, workspaceId);
  const plans = await listPlans(tx);
  const after = decide(before, { subscriptions, plans, currentPlan, now: services.clock.now() });
  const { subscription, lastPlan } = after;

  if (lastPlan !== currentPlan) {
    const actor = { workspaceId, userId: null, label: 'Stowage', address: null };
    await changeLimits(services, tx, actor, { plan: lastPlan });
  }
  const labels = {
    current: labelOf(plans, subscription?.isInForce ? lastPlan : currentPlan),
    fallback: labelOf(plans, fallbackPlan(after, { plans, currentPlan: lastPlan })),
  };
  const notice = paymentNotice(before, after, labels, billingPageUrl(services, workspaceId));
  if (notice) await mailOwners(services, tx, workspaceId, notice);
  // A request that is cut short must not leave the second subscription running.
  if (uncancelled(after).length > uncancelled(before).length) await queueReconcile(services, tx, workspaceId);

  const priceId = subscription?.priceId;
  if (
    priceId &&
    priceId !== before.subscription?.priceId &&
    !plans.some((plan) => plan.stripePriceId === priceId)
  )
    tx.afterCommit(() =>
      services.log.warn({ workspaceId, priceId }, 'A subscription has the price of no plan'),
    );
  return after;
}

/** Undefined if what was read is out of date already. `seen` is undefined for a customer who is gone. */
function applyRead(
  services: Services,
  read: BillingAccountRow,
  seen: SeenSubscription[] | undefined,
): Promise<Standing | undefined> {
  return services.db.transaction(async (tx) => {
    const account = await lockAccount(tx, read.workspace_id);
    const isCurrent = account?.customer_id === read.customer_id && account.read_applied < read.reads_begun;
    if (!isCurrent || account.closed_at !== null) return undefined;
    const decided = await applyRules(services, tx, account, seen ?? []);
    const standing = seen ? decided : { ...decided, surplus: [] };
    await updateAccount(tx, read.workspace_id, {
      standing: toJson(standing),
      read_applied: read.reads_begun,
      customer_id: seen ? read.customer_id : null,
      next_read_at: seen ? nextReadAt(standing, services.clock.now()) : null,
    });
    return standing;
  });
}

function noteCancelled(services: Services, workspaceId: string, subscriptionId: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const account = await lockAccount(tx, workspaceId);
    if (account === undefined) return;
    const standing = fromJson(account.standing);
    const extra = standing.surplus.find(({ id }) => id === subscriptionId);
    if (extra?.cancelledAt !== null) return;
    extra.cancelledAt = services.clock.now();
    await updateAccount(tx, workspaceId, { standing: toJson(standing) });
    await mailOwners(
      services,
      tx,
      workspaceId,
      secondSubscriptionNotice(billingPageUrl(services, workspaceId)),
    );
    tx.afterCommit(() =>
      services.log.warn({ workspaceId, subscriptionId }, 'Cancelled a second subscription of one workspace'),
    );
  });
}

/** Undefined for a customer who is gone. One from test mode is, once the key is live or test data is wiped. */
async function readSubscriptions(
  { stripe }: Payments,
  customer: string,
  { is_live }: BillingAccountRow,
): Promise<SeenSubscription[] | undefined> {
  const seen = await stripe.subscriptionsOf(customer);
  if (seen === 'unknown' && is_live) throw new WrongKeyError();
  return typeof seen === 'string' ? undefined : seen;
}

/** Ends all that could bill a deleted workspace. Pages go first, so that none is paid after the last look. */
async function windUp(services: Payments, account: BillingAccountRow, closedAt: number): Promise<void> {
  const { stripe, db, clock, log } = services;
  const { workspace_id: workspaceId, customer_id: customer } = account;
  if (customer === null || (await readSubscriptions(services, customer, account)) === undefined)
    return deleteAccount(db, workspaceId);
  await stripe.expireCheckouts(await stripe.openCheckouts(customer));
  for (const subscription of (await readSubscriptions(services, customer, account)) ?? []) {
    if (hasEnded(subscription)) continue;
    await stripe.cancelSubscription(subscription.id, { credit: false });
    log.warn(
      { workspaceId, subscriptionId: subscription.id },
      'Cancelled the subscription of a deleted workspace',
    );
  }
  if (clock.now() >= closedAt + CLOSED_KEPT_MS) await deleteAccount(db, workspaceId);
}

export async function reconcile(services: Payments, workspaceId: string): Promise<void> {
  const { stripe, db } = services;
  const account = await beginRead(db, workspaceId);
  if (account === undefined) return;
  if (account.closed_at !== null) return windUp(services, account, account.closed_at);
  const customer = account.customer_id;
  if (customer === null) return;

  const seen = await readSubscriptions(services, customer, account);
  const standing = await applyRead(services, account, seen);
  if (standing === undefined || seen === undefined) return;
  for (const id of uncancelled(standing)) {
    const extra = seen.find((subscription) => subscription.id === id);
    if (extra) await stripe.cancelSubscription(id, { credit: extra.status === 'active' });
    await noteCancelled(services, workspaceId, id);
  }
  if (isRunning(standing.subscription)) await stripe.expireCheckouts(await stripe.openCheckouts(customer));
}

/** Each is put off as it is queued, so that an outage does not pile up jobs. */
export function reconcileDue(services: Services): Promise<void> {
  return inBatches(services.db, async (tx) => {
    const now = services.clock.now();
    const due = await dueWorkspaces(tx, now, now + DAY + HOUR, BATCH_SIZE);
    for (const workspaceId of due) {
      await updateAccount(tx, workspaceId, { next_read_at: now + DAY });
      await queueReconcile(services, tx, workspaceId);
    }
    return due.length;
  });
}
