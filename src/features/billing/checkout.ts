/** Sends an owner to Stripe's own pages. Card details never come here. */
import { ApiError, invalid, notFound } from '../../contract/errors.ts';
import { DAY } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Member } from '../../platform/http/routes.ts';
import { getWorkspace, listPlans } from '../workspaces/index.ts';
import { findAccount, lockAccount, saveCustomer } from './accounts.ts';
import { billingPageUrl } from './notices.ts';
import { reconcile } from './reconcile.ts';
import { isRunning } from './rules.ts';
import type { Payments } from './stripe-api.ts';

/** Asks Stripe, and gives the workspace's customer if it has one. */
async function checkMaySubscribe(services: Payments, workspaceId: string): Promise<string | undefined> {
  await reconcile(services, workspaceId);
  const account = await findAccount(services.db, workspaceId);
  if (account?.closed_at) throw notFound('workspace');
  if (account && isRunning(fromJson(account.standing).subscription))
    throw new ApiError(
      'INVALID_STATE',
      'This workspace has a subscription already. Change it under "Manage subscription".',
    );
  return account?.customer_id ?? undefined;
}

/** Of two that are made at once, the first to be stored is the workspace's. */
async function addCustomer(services: Payments, { workspaceId, email }: Member): Promise<string> {
  const { stripe, db, clock, log } = services;
  const id = await stripe.createCustomer(await getWorkspace(db, workspaceId), email ?? undefined);
  const stored = await db.transaction(async (tx) => {
    const account = await lockAccount(tx, workspaceId);
    await getWorkspace(tx, workspaceId);
    if (account?.customer_id) return account.customer_id;
    await saveCustomer(tx, workspaceId, {
      id,
      isLive: stripe.settings.isLive,
      nextReadAt: clock.now() + DAY,
    });
    return id;
  });
  if (stored !== id)
    await stripe
      .deleteCustomer(id)
      .catch((err) => log.warn({ err, id }, 'An unused customer is left at Stripe'));
  return stored;
}

async function priceIdOf({ db, stripe }: Payments, planName: string): Promise<string> {
  const priceId = (await listPlans(db)).find(({ name }) => name === planName)?.stripePriceId;
  if (!priceId) throw invalid('plan', 'That plan is not for sale. Choose one from the billing page.');
  const price = await stripe.price(priceId);
  if (typeof price === 'string')
    throw new ApiError(
      'INVALID_STATE',
      `That plan cannot be bought: ${price}. Tell this server's administrator.`,
    );
  return priceId;
}

/**
 * A page is handed out only after every other one has expired and Stripe has then shown no subscription. So at
 * most one can ever be paid, with no lock held while Stripe is asked.
 */
export async function startCheckout(services: Payments, owner: Member, planName: string): Promise<string> {
  const { stripe, db } = services;
  const { workspaceId } = owner;
  if ((await getWorkspace(db, workspaceId)).suspension)
    throw new ApiError('FORBIDDEN', 'A suspended workspace cannot subscribe.');
  const priceId = await priceIdOf(services, planName);
  const customer = (await checkMaySubscribe(services, workspaceId)) ?? (await addCustomer(services, owner));

  const page = await stripe.createCheckout(customer, priceId, billingPageUrl(services, workspaceId));
  const [newest, ...older] = await stripe.openCheckouts(customer);
  await stripe.expireCheckouts(older);
  await checkMaySubscribe(services, workspaceId);
  if (newest !== page.id)
    throw new ApiError(
      'INVALID_STATE',
      'Another checkout for this workspace was started at the same moment. Use that one, or try again.',
    );
  return page.url;
}

export async function openPortal(services: Payments, workspaceId: string): Promise<string> {
  await reconcile(services, workspaceId);
  const customer = (await findAccount(services.db, workspaceId))?.customer_id;
  if (!customer)
    throw new ApiError('INVALID_STATE', 'This workspace has no billing account. Subscribe first.');
  return services.stripe.portalUrl(customer, billingPageUrl(services, workspaceId));
}
