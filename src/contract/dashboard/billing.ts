import type { Limits } from '../plans.ts';

/** How long a workspace keeps its plan after a payment fails. */
export const GRACE_DAYS = 7;

export interface Price {
  /** In Stripe's units. Null for a price without one fixed amount. */
  amount: number | null;
  currency: string;
  interval: string;
  intervalCount: number;
}

export interface PlanLabel {
  name: string;
  label: string;
}

export interface Subscription {
  /** Stripe's word for it. */
  status: string;
  /** Null if its price is that of no plan. */
  plan: PlanLabel | null;
  price: Price;
  /** Whether it gives its plan at present. */
  isInForce: boolean;
  periodEndsAt: string;
  /** Set once it is cancelled and running out. */
  endsAt: string | null;
  /** Set while a payment is overdue. */
  graceEndsAt: string | null;
}

export interface Billing {
  plan: PlanLabel;
  /** What the workspace has without a subscription. */
  fallbackPlan: PlanLabel;
  /** The administrator has put another plan in place of the one that is paid for. */
  isSetByHand: boolean;
  subscription: Subscription | null;
  maySubscribe: boolean;
  /** Whether Stripe knows the workspace, and so has a portal for it. */
  hasPortal: boolean;
  /** When a second subscription was cancelled, for 30 days. */
  secondCancelledAt: string | null;
  isTestMode: boolean;
}

export interface Offer extends PlanLabel {
  limits: Limits;
  /** Null for the default plan, which is listed for comparison. */
  price: Price | null;
}

export interface Offers {
  offers: Offer[];
  /** Plans that name a price which cannot be subscribed to. */
  unavailable: (PlanLabel & { reason: string })[];
}

// Stripe's own list, which is not ISO's: it counts ISK, HUF, TWD and UGX in hundredths.
const WHOLE_UNITS = 'bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf'.split(' ');
const THOUSANDTHS = 'bhd jod kwd omr tnd'.split(' ');

/** An amount in Stripe's units, with decimals only if it has any. */
export function formatAmount(amount: number, currency: string): string {
  const decimals = WHOLE_UNITS.includes(currency) ? 0 : THOUSANDTHS.includes(currency) ? 3 : 2;
  const value = amount / 10 ** decimals;
  const shown = Number.isInteger(value) ? 0 : decimals;
  return value.toLocaleString('en', {
    style: 'currency',
    currency,
    minimumFractionDigits: shown,
    maximumFractionDigits: shown,
  });
}

export function formatInterval({ interval, intervalCount }: Price): string {
  return intervalCount === 1 ? `a ${interval}` : `every ${intervalCount} ${interval}s`;
}
