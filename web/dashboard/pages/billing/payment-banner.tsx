import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Billing } from '../../../../src/contract/dashboard/billing.ts';
import { Banner, buttonClass, formatDateTime } from '../../../ui/index.ts';
import { useMayPay, useWorkspace, useWorkspaceQuery } from '../../api/index.ts';

/** Shows nothing unless a payment is overdue. */
export function OverdueBanner({ billing, action }: { billing: Billing; action?: ReactNode }): ReactNode {
  const { subscription, plan, fallbackPlan } = billing;
  if (!subscription?.graceEndsAt) return null;
  const { isInForce, graceEndsAt } = subscription;
  let consequence = '';
  if (isInForce && plan.name !== fallbackPlan.name)
    consequence = `Unless it is paid by ${formatDateTime(graceEndsAt, 'short')}, this workspace moves to the ${fallbackPlan.label} plan. Its files stay either way.`;
  else if (!isInForce && subscription.plan && subscription.plan.name !== plan.name)
    consequence = `Until it is paid, this workspace has the ${plan.label} plan in place of ${subscription.plan.label}. Its files are all still here.`;
  return (
    <Banner tone={isInForce ? 'warning' : 'danger'} title="A payment failed" action={action} className="mb-6">
      Update the card or pay the invoice. {consequence}
    </Banner>
  );
}

/** Above every page but the billing page, for owners. */
export function PaymentBanner(): ReactNode {
  const { id } = useWorkspace();
  const enabled = useMayPay();
  const { data } = useWorkspaceQuery<{ billing: Billing }>('/billing', undefined, {
    enabled,
    refetchInterval: 60_000,
  });
  const link = (
    <Link
      to="/w/$workspaceId/billing"
      params={{ workspaceId: id }}
      className={buttonClass('secondary', 'sm')}
    >
      Open billing
    </Link>
  );
  return enabled && data ? <OverdueBanner billing={data.billing} action={link} /> : null;
}
