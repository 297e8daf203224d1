/** These exist only where payments are on, and are the dashboard's own, so the OpenAPI document leaves them out. */
import * as z from 'zod';
import { MINUTE } from '../../platform/clock.ts';
import { acceptSignedBodies } from '../../platform/http/json-body.ts';
import type { Member, Routes } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits/rate-limit.ts';
import { takeRate } from '../../platform/rate-limits/shared-window.ts';
import { workspaceOfCustomer } from './accounts.ts';
import { openPortal, startCheckout } from './checkout.ts';
import { offerReader, readBilling } from './read-billing.ts';
import { queueReconcile, reconcile } from './reconcile.ts';
import type { Payments } from './stripe-api.ts';

/** Stripe's own rate limit is shared by every workspace. */
const ASKING_STRIPE: RateLimit = { policy: 'billing', limit: 30, windowMs: MINUTE };

const checkoutRequest = z.object({ plan: z.string().max(100) });

/** The owners of a suspended workspace can still cancel. */
const config = { permission: 'workspace:manage', peopleOnly: true, whileSuspended: true } as const;

async function takeTurn({ db, clock }: Payments, { workspaceId: subject }: Member): Promise<void> {
  const cause = `A workspace may ask Stripe ${ASKING_STRIPE.limit} times a minute.`;
  await db.transaction((tx) => takeRate(tx, ASKING_STRIPE, { subject, now: clock.now(), cause }));
}

export function ownerRoutes(routes: Routes, services: Payments): void {
  routes.get('/billing', { config }, async ({ member }) => ({
    billing: await readBilling(services, member.workspaceId),
  }));

  const readOffers = offerReader(services);
  routes.get('/billing/offers', { config }, () => readOffers());

  routes.post('/billing/refresh', { config }, async ({ member }) => {
    await takeTurn(services, member);
    await reconcile(services, member.workspaceId);
    return { billing: await readBilling(services, member.workspaceId) };
  });

  routes.post(
    '/billing/checkout',
    { config, schema: { body: checkoutRequest } },
    async ({ member, body }) => {
      await takeTurn(services, member);
      return { url: await startCheckout(services, member, body.plan) };
    },
  );

  routes.post('/billing/portal', { config }, async ({ member }) => {
    await takeTurn(services, member);
    return { url: await openPortal(services, member.workspaceId) };
  });
}

/** Answers once the read is queued, so an outage of Stripe's API loses no event. */
export function eventRoute(routes: Routes, services: Payments): void {
  const { db, stripe, clock } = services;
  acceptSignedBodies(routes);
  routes.post<{ Body: Buffer | undefined }>('/api/v1/billing/stripe', async ({ body, headers }) => {
    const signature = String(headers['stripe-signature'] ?? '');
    const customer = await stripe.customerOfEvent(body ?? Buffer.alloc(0), signature, clock.now());
    const workspaceId = customer && (await workspaceOfCustomer(db, customer));
    if (workspaceId) await db.transaction((tx) => queueReconcile(services, tx, workspaceId));
    return { received: true };
  });
}
