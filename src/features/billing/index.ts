import { ApiError } from '../../contract/errors.ts';
import { DAY, MINUTE } from '../../platform/clock.ts';
import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Feature } from '../../platform/feature.ts';
import type { Services } from '../../platform/services.ts';
import { deleteAccount, findAccount, lockAccount, makeAllDue, updateAccount } from './accounts.ts';
import { queueReconcile, RECONCILE, reconcile, reconcileDue, WrongKeyError } from './reconcile.ts';
import { eventRoute, ownerRoutes } from './routes.ts';
import { NEW_STANDING, willRenew } from './rules.ts';
import { withPayments } from './stripe-api.ts';

export { StripeApi } from './stripe-api.ts';

/** The account outlives its workspace, so that a job can cancel whatever is left, or was paid at the last moment. */
async function closeWorkspace(services: Services, tx: Transaction, workspaceId: string): Promise<void> {
  const account = await lockAccount(tx, workspaceId);
  if (account === undefined) return;
  const isOn = services.settings.stripe !== undefined;
  if (willRenew(fromJson(account.standing).subscription)) {
    const remedy = isOn
      ? 'Cancel it on the Billing page first.'
      : "Ask this server's operator to turn payments on again, and cancel it first.";
    throw new ApiError(
      'INVALID_STATE',
      `This workspace has a subscription, which would go on being billed. ${remedy}`,
    );
  }
  const now = services.clock.now();
  const closed = { standing: toJson(NEW_STANDING), closed_at: now, next_read_at: isOn ? now + DAY : now };
  await updateAccount(tx, workspaceId, closed);
  if (isOn) await queueReconcile(services, tx, workspaceId);
}

function work(services: Services): void {
  const payments = withPayments(services);
  if (payments === undefined) return;
  const { queue, log, stripe } = payments;
  queue.work(
    RECONCILE,
    ({ workspaceId }) =>
      reconcile(payments, workspaceId).catch((error: unknown) => {
        if (!(error instanceof WrongKeyError)) throw error;
        // Trying again sooner than tomorrow would not help.
        log.error({ workspaceId }, error.message);
      }),
    { checkReady: () => stripe.ping() },
  );
  queue.schedule({ name: 'reconcile-due-billing', everyMs: 5 * MINUTE, run: () => reconcileDue(services) });
}

export const billing: Feature = {
  workspaceRoutes(routes, services) {
    const payments = withPayments(services);
    if (payments) ownerRoutes(routes, payments);
  },
  openRoutes(routes, services) {
    const payments = withPayments(services);
    if (payments) eventRoute(routes, payments);
  },
  work,
  resumeOwedWork: ({ db, clock }) => makeAllDue(db, clock.now()),
  closeWorkspace,
  /** One that still has a customer goes once Stripe has shown that nothing runs. */
  async purgeWorkspace({ db }, { workspaceId }) {
    if ((await findAccount(db, workspaceId))?.customer_id === null) await deleteAccount(db, workspaceId);
  },
};
