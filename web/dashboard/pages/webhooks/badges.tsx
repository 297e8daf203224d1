import type { ReactNode } from 'react';
import type { Delivery, Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import { Badge, capitalize } from '../../../ui/index.ts';

const DELIVERY_TONES = {
  delivered: 'success',
  pending: 'info',
  failed: 'danger',
  skipped: 'neutral',
} as const;

export function WebhookBadge({ webhook }: { webhook: Webhook }): ReactNode {
  if (!webhook.enabled)
    return (
      <Badge dot tone={webhook.disabledReason === 'failing' ? 'danger' : 'neutral'}>
        Disabled
      </Badge>
    );
  return webhook.failingSince ? (
    <Badge dot tone="warning">
      Failing
    </Badge>
  ) : (
    <Badge dot tone="success">
      Enabled
    </Badge>
  );
}

export function DeliveryBadge({ delivery: { status, attemptCount } }: { delivery: Delivery }): ReactNode {
  if (status === 'pending' && attemptCount > 0)
    return (
      <Badge dot tone="warning">
        Retrying
      </Badge>
    );
  return (
    <Badge dot tone={DELIVERY_TONES[status]}>
      {capitalize(status)}
    </Badge>
  );
}

export function EventBadges({ webhook }: { webhook: Webhook }): ReactNode {
  return (
    <div className="flex flex-wrap gap-1">
      {webhook.events.map((type) => (
        <Badge key={type}>{type}</Badge>
      ))}
    </div>
  );
}
