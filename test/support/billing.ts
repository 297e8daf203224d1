import { afterAll, beforeAll, expect } from 'vitest';
import type { Dashboard } from './dashboard.ts';
import { useSmtp } from './smtp.ts';
import type { Env } from './stack.ts';
import { useStowage } from './stowage.ts';
import { StripeStandIn } from './stripe/stand-in.ts';

/** Call it before `useStowage({ env: () => stripe.env })`. */
export function useStripe() {
  const stripe = new StripeStandIn();
  beforeAll(() => stripe.start());
  afterAll(() => stripe.stop());
  return stripe;
}

/** A server that takes payments through a stand-in, with a clock that the two share. */
export function usePayments(env: Env = {}) {
  const smtp = useSmtp();
  const stripe = useStripe();
  const stowage = useStowage({ movableClock: true, env: () => ({ ...smtp.env, ...stripe.env, ...env }) });
  stripe.endpoint = stowage;
  return { smtp, stripe, stowage };
}

export async function editPlan(administrator: Dashboard, name: string, edit: object) {
  const reply = await administrator.api('PATCH', `/admin/plans/${name}`, edit);
  expect(reply.status, reply.body.message).toBe(200);
}
