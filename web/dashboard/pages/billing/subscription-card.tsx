import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type Billing,
  formatAmount,
  formatInterval,
  type Subscription,
} from '../../../../src/contract/dashboard/billing.ts';
import { Badge, type BadgeTone, Button, Card, capitalize, formatDate } from '../../../ui/index.ts';
import type { StripePage } from './use-stripe-page.ts';

interface Summary {
  tone: BadgeTone;
  word: string;
  sentence: string;
}

function summarize(subscription: Subscription, { plan, fallbackPlan }: Billing): Summary {
  const { status, endsAt, periodEndsAt, graceEndsAt } = subscription;
  // Its plan may end with the grace period, before the subscription does.
  if (endsAt && graceEndsAt) {
    const sentence = `The last invoice is unpaid. The subscription is cancelled, and ends on ${formatDate(endsAt)}.`;
    return { tone: 'danger', word: 'Overdue', sentence };
  }
  if (endsAt) {
    const moves = plan.name === fallbackPlan.name ? 'stays on' : 'then moves to';
    const sentence = `It ends on ${formatDate(endsAt)}. The workspace ${moves} the ${fallbackPlan.label} plan, and keeps all its files.`;
    return { tone: 'warning', word: 'Cancelled', sentence };
  }
  if (graceEndsAt) return { tone: 'danger', word: 'Overdue', sentence: 'The last invoice is unpaid.' };
  switch (status) {
    case 'active':
      return { tone: 'success', word: 'Active', sentence: `It renews on ${formatDate(periodEndsAt)}.` };
    case 'trialing':
      return { tone: 'info', word: 'Trial', sentence: `The trial ends on ${formatDate(periodEndsAt)}.` };
    case 'incomplete':
      return {
        tone: 'warning',
        word: 'Not paid yet',
        sentence: 'It starts once its first payment goes through.',
      };
    case 'paused':
      return { tone: 'neutral', word: 'Paused', sentence: 'It gives no plan until it is resumed.' };
    default:
      return { tone: 'neutral', word: capitalize(status.replaceAll('_', ' ')), sentence: '' };
  }
}

function SubscriptionFacts({
  subscription,
  billing,
}: {
  subscription: Subscription;
  billing: Billing;
}): ReactNode {
  const { plan, price } = subscription;
  const { tone, word, sentence } = summarize(subscription, billing);
  return (
    <div className="space-y-1">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium">
        {plan ? `${plan.label} subscription` : 'Subscription'}
        {price.amount !== null && `, ${formatAmount(price.amount, price.currency)} ${formatInterval(price)}`}
        <Badge tone={tone} dot>
          {word}
        </Badge>
      </p>
      <p className="text-muted">
        {sentence}
        {plan === null && ' Its price is not that of any plan here. Ask this server’s administrator.'}
        {billing.isSetByHand &&
          ` This server’s administrator has set the ${billing.plan.label} plan in its place.`}
      </p>
    </div>
  );
}

export function SubscriptionCard({ billing, stripe }: { billing: Billing; stripe: StripePage }): ReactNode {
  const { plan, subscription, hasPortal } = billing;
  return (
    <Card
      title={`You are on the ${plan.label} plan`}
      description={
        subscription
          ? 'Change the plan or the card, get invoices, or cancel, on Stripe’s pages.'
          : 'This workspace has no subscription.'
      }
      actions={
        hasPortal && (
          <Button
            variant={subscription ? 'primary' : 'secondary'}
            icon={ArrowUpRight}
            loading={stripe.opening && !stripe.opening.plan}
            onClick={() => stripe.open({ page: 'portal' })}
          >
            {subscription ? 'Manage subscription' : 'Invoices and cards'}
          </Button>
        )
      }
    >
      {subscription && <SubscriptionFacts subscription={subscription} billing={billing} />}
    </Card>
  );
}
