import { Tags } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type Billing,
  formatAmount,
  formatInterval,
  type Offer,
  type Offers,
} from '../../../../src/contract/dashboard/billing.ts';
import { formatLimit, LIMITS, type LimitName } from '../../../../src/contract/dashboard/limit-labels.ts';
import { Badge, Banner, Button, Card, EmptyState, QueryBoundary } from '../../../ui/index.ts';
import { useMe, useWorkspaceQuery } from '../../api/index.ts';
import type { StripePage } from './use-stripe-page.ts';

const COMPARED: LimitName[] = [
  'monthlyUploads',
  'storageBytes',
  'monthlyTrafficBytes',
  'maxFileSize',
  'sessionsPerMinute',
];

interface Props {
  billing: Billing;
  stripe: StripePage;
}

function OfferButton({
  offer: { name, label, price },
  billing,
  stripe,
}: Props & { offer: Offer }): ReactNode {
  const { maySubscribe, subscription } = billing;
  const isSwitch = !maySubscribe && subscription?.isInForce && subscription.plan?.name !== name;
  if (price === null || !(maySubscribe || isSwitch)) return null;
  return (
    <Button
      variant={maySubscribe ? 'primary' : 'secondary'}
      className="mt-5 w-full"
      loading={stripe.opening?.plan === name}
      onClick={() => stripe.open({ page: maySubscribe ? 'checkout' : 'portal', plan: name })}
    >
      <span className="truncate">{maySubscribe ? `Subscribe to ${label}` : 'Switch plans at Stripe'}</span>
    </Button>
  );
}

function OfferCard(props: Props & { offer: Offer }): ReactNode {
  const { name, label, limits, price } = props.offer;
  return (
    <Card title={label} actions={props.billing.plan.name === name && <Badge tone="accent">Your plan</Badge>}>
      <p className="-mt-2 text-muted">
        <span className="text-2xl font-semibold tracking-tight text-ink">
          {price ? formatAmount(price.amount ?? 0, price.currency) : 'No charge'}
        </span>{' '}
        {price && formatInterval(price)}
      </p>
      <dl className="mt-4 space-y-2 border-t pt-4">
        {COMPARED.map((limit) => (
          <div key={limit} className="flex justify-between gap-4">
            <dt className="text-muted">{LIMITS[limit].label}</dt>
            <dd className="font-medium">{formatLimit(limit, limits[limit])}</dd>
          </div>
        ))}
      </dl>
      <OfferButton {...props} />
    </Card>
  );
}

export function OfferList(props: Props): ReactNode {
  const { isAdministrator } = useMe().user;
  const query = useWorkspaceQuery<Offers>('/billing/offers');
  return (
    <QueryBoundary query={query}>
      {({ offers, unavailable }) => (
        <>
          {isAdministrator &&
            unavailable.map(({ name, label, reason }) => (
              <Banner key={name} tone="warning">
                The {label} plan is not offered: {reason}.
              </Banner>
            ))}
          {offers.every(({ price }) => price === null) ? (
            <Card>
              <EmptyState icon={Tags} title="No plan is for sale">
                {isAdministrator
                  ? 'Give a plan a Stripe price, under Plan and usage.'
                  : 'This server’s administrator chooses which are.'}
              </EmptyState>
            </Card>
          ) : (
            <>
              <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-3">
                {offers.map((offer) => (
                  <OfferCard key={offer.name} offer={offer} {...props} />
                ))}
              </div>
              <p className="text-muted">
                Stripe shows the total, with any discount, before you pay. Moving to a smaller plan never
                deletes or hides a file.
              </p>
            </>
          )}
        </>
      )}
    </QueryBoundary>
  );
}
