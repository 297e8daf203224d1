import type { Price } from '../../../contract/dashboard/billing.ts';
import type { Flag, Json, Time } from '../codec.ts';

/** The one subscription that counts for a workspace, as it was last read. */
export interface KeptSubscription {
  id: string;
  status: string;
  priceId: string;
  price: Price;
  plan: string | null;
  isInForce: boolean;
  periodEndsAt: Time;
  endsAt: Time | null;
  graceEndsAt: Time | null;
}

/** All that is remembered from one read of Stripe to the next. */
export interface Standing {
  subscription: KeptSubscription | null;
  /** Further subscriptions, the latest last. Once here, one never counts again. */
  surplus: { id: string; cancelledAt: Time | null }[];
  /** The last subscription and plan that came into force. */
  purchase: string | null;
  /** The workspace's plan after the last read. Any other was set by hand since. */
  lastPlan: string | null;
  /** Set by hand, and in place until another plan is bought. */
  heldPlan: string | null;
  /** What the workspace had before it paid, unless that was the plan that it bought. */
  basePlan: string | null;
}

/** From a workspace's first Checkout until a day after its deletion, or until nothing can bill it if that is later. */
export interface BillingAccountRow {
  workspace_id: string;
  /** The only link between Stripe and a workspace. Null once the customer is deleted there. */
  customer_id: string | null;
  /** Whether the customer was made with a live key. */
  is_live: Flag;
  standing: Json<Standing>;
  /** Each read of Stripe takes a number before it starts, and is dropped if a later one was applied first. */
  reads_begun: number;
  read_applied: number;
  next_read_at: Time | null;
  /** When the workspace was deleted. */
  closed_at: Time | null;
}

export interface BillingTables {
  billing_accounts: BillingAccountRow;
}
