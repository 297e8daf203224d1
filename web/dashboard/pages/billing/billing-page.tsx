import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { Billing } from '../../../../src/contract/dashboard/billing.ts';
import {
  Badge,
  Banner,
  Button,
  errorMessage,
  formatDate,
  LoadingState,
  PageHeader,
  QueryBoundary,
} from '../../../ui/index.ts';
import { refreshMe, refreshWorkspace, useMe, useWorkspace, useWorkspaceQuery } from '../../api/index.ts';
import { queryClient } from '../../api/query-client.ts';
import { NotFoundPage } from '../../shell/problem-pages.tsx';
import { OfferList } from './offers.tsx';
import { OverdueBanner } from './payment-banner.tsx';
import { SubscriptionCard } from './subscription-card.tsx';
import { useStripePage } from './use-stripe-page.ts';

export function BillingPage(): ReactNode {
  return useMe().instance.payments ? <PaymentsPage /> : <NotFoundPage />;
}

function PaymentsPage(): ReactNode {
  const { id, api } = useWorkspace();
  const stripe = useStripePage();
  const stored = useWorkspaceQuery<{ billing: Billing }>('/billing', undefined, { refetchInterval: 5000 });
  // Every visit has Stripe read afresh, so a return from its pages needs no event, and brings nothing to trust.
  const fresh = useQuery({
    queryKey: ['billing-read', id],
    gcTime: 0,
    retry: false,
    async queryFn() {
      const reply = await api.post('/billing/refresh');
      // A request that set out earlier would bring back the old state.
      const queryKey = [id, '/billing', undefined];
      await queryClient.cancelQueries({ queryKey });
      queryClient.setQueryData(queryKey, reply);
      return true;
    },
  });
  const billing = stored.data?.billing;
  const planName = billing?.plan.name;
  // The sidebar names the plan, and the banner above has its limits.
  useEffect(() => {
    if (planName === undefined) return;
    void refreshMe();
    void queryClient.cancelQueries({ queryKey: [id, '/usage'] }).then(() => refreshWorkspace(id, '/usage'));
  }, [id, planName]);

  return (
    <>
      <PageHeader
        title="Billing"
        description="Stripe takes the payments, and card details never reach this server. Only owners see this page."
        badge={billing?.isTestMode && <Badge tone="warning">Test mode</Badge>}
      />
      {fresh.isFetched ? (
        <QueryBoundary query={stored}>
          {({ billing }) => (
            <div className="space-y-6">
              {fresh.isError && (
                <Banner
                  tone="warning"
                  title="This may be out of date"
                  action={
                    <Button size="sm" loading={fresh.isFetching} onClick={() => fresh.refetch()}>
                      Try again
                    </Button>
                  }
                >
                  {errorMessage(fresh.error)}
                </Banner>
              )}
              <OverdueBanner billing={billing} />
              {billing.secondCancelledAt && (
                <Banner
                  title={`A second subscription was cancelled on ${formatDate(billing.secondCancelledAt)}`}
                >
                  Any time that was paid for and not used is credited against your next invoices. For a refund
                  instead, ask this server’s administrator.
                </Banner>
              )}
              <SubscriptionCard billing={billing} stripe={stripe} />
              <OfferList billing={billing} stripe={stripe} />
            </div>
          )}
        </QueryBoundary>
      ) : (
        <LoadingState />
      )}
    </>
  );
}
