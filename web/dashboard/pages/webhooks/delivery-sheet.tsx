import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeliveryDetail, Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import {
  Banner,
  Button,
  DetailList,
  formatDateTime,
  QueryBoundary,
  Sheet,
  Spinner,
} from '../../../ui/index.ts';
import { useWorkspaceMutation, useWorkspaceQuery } from '../../api/index.ts';
import { AttemptDetails } from './attempt-details.tsx';
import { DeliveryBadge } from './badges.tsx';

interface DeliverySheetProps {
  webhook: Webhook;
  deliveryId: string;
  onClose: () => void;
}

export function DeliverySheet({ webhook, deliveryId, onClose }: DeliverySheetProps): ReactNode {
  const path = `/webhooks/${webhook.id}/deliveries/${encodeURIComponent(deliveryId)}`;
  const query = useWorkspaceQuery<DeliveryDetail>(path, undefined, {
    refetchInterval: ({ state }) => state.data?.delivery.status === 'pending' && 1000,
  });
  const resend = useWorkspaceMutation((api) => api.post(`${path}/resend`, {}), { toastError: true });
  const delivery = query.data?.delivery;
  const footer = webhook.enabled && delivery?.canResend && (
    <Button icon={RotateCw} loading={resend.isPending} onClick={() => resend.mutate()}>
      Resend
    </Button>
  );
  return (
    <Sheet
      size="lg"
      title={delivery?.type ?? 'Delivery'}
      description={delivery?.subject}
      footer={footer}
      onClose={onClose}
    >
      <QueryBoundary query={query}>{(detail) => <Details {...detail} />}</QueryBoundary>
    </Sheet>
  );
}

function Details({ delivery, attempts }: DeliveryDetail): ReactNode {
  const { status, eventId, createdAt, nextAttemptAt, erased } = delivery;
  return (
    <div className="space-y-3">
      <DetailList
        items={[
          {
            label: 'Status',
            value: (
              <span role="status">
                <DeliveryBadge delivery={delivery} />
              </span>
            ),
          },
          { label: 'Event ID', value: <span className="font-mono text-[0.8125rem]">{eventId}</span> },
          { label: 'Happened', value: formatDateTime(createdAt) },
          ...(nextAttemptAt ? [{ label: 'Next attempt', value: formatDateTime(nextAttemptAt) }] : []),
        ]}
      />
      {erased && (
        <Banner>
          It tells of something that has been deleted, so its details and the responses were erased.
        </Banner>
      )}
      {status === 'skipped' && <Banner>It was not sent, because the endpoint was disabled.</Banner>}
      {status === 'pending' && nextAttemptAt === null && (
        <p className="flex items-center gap-2 text-muted">
          <Spinner /> Waiting for a response
        </p>
      )}
      {attempts.map((attempt, index) => (
        <AttemptDetails key={attempt.number} attempt={attempt} open={index === 0} />
      ))}
    </div>
  );
}
