import { Inbox, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Delivery, Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import {
  Button,
  Card,
  DataTable,
  EmptyState,
  LoadMore,
  QueryBoundary,
  Select,
  Time,
} from '../../../ui/index.ts';
import { useWorkspaceList } from '../../api/index.ts';
import { DeliveryBadge } from './badges.tsx';
import { ResendFailedDialog } from './resend-failed-dialog.tsx';

const FILTERS = [
  { value: '', label: 'All statuses' },
  { value: 'delivered', label: 'Delivered' },
  { value: 'pending', label: 'Pending or retrying' },
  { value: 'failed', label: 'Failed' },
  { value: 'skipped', label: 'Skipped' },
];

interface DeliveryLogProps {
  webhook: Webhook;
  status: string | undefined;
  onFilter: (status: string | undefined) => void;
  onOpen: (deliveryId: string) => void;
}

export function DeliveryLog({ webhook, status: asked, onFilter, onOpen }: DeliveryLogProps): ReactNode {
  const status = FILTERS.find(({ value }) => value === asked)?.value || undefined;
  const list = useWorkspaceList<Delivery>(
    `/webhooks/${webhook.id}/deliveries`,
    { status },
    { keepPrevious: true, refetchInterval: 3000 },
  );
  const [resending, setResending] = useState(false);
  const actions = (
    <>
      <Select
        label="Status"
        hideLabel
        options={FILTERS}
        value={status ?? ''}
        onChange={(value) => onFilter(value || undefined)}
      />
      {webhook.enabled && (
        <Button icon={RotateCw} onClick={() => setResending(true)}>
          Resend failed
        </Button>
      )}
    </>
  );
  const empty = status ? (
    <EmptyState icon={Inbox} title="No deliveries with this status" />
  ) : (
    <EmptyState icon={Inbox} title="No deliveries yet">
      Send a test event, or upload a file.
    </EmptyState>
  );
  return (
    <Card flush title="Deliveries" description="Kept for 30 days." actions={actions}>
      <QueryBoundary query={list} empty={empty}>
        {(rows) => (
          <DataTable
            label="Deliveries"
            rows={rows}
            rowKey={({ id }) => id}
            onRowClick={({ id }) => onOpen(id)}
            columns={[
              {
                header: 'Event',
                className: 'md:w-2/5',
                cell: ({ id, type, subject }) => (
                  <button type="button" className="block rounded text-left" onClick={() => onOpen(id)}>
                    <span className="block font-medium">{type}</span>
                    <span className="line-clamp-1 text-muted">{subject}</span>
                  </button>
                ),
              },
              { header: 'Status', cell: (delivery) => <DeliveryBadge delivery={delivery} /> },
              {
                header: 'Response',
                cell: (row) => row.lastResponseStatus ?? <span className="text-muted">None</span>,
              },
              { header: 'Attempts', hideOnPhone: true, cell: ({ attemptCount }) => attemptCount },
              { header: 'When', cell: ({ createdAt }) => <Time value={createdAt} /> },
            ]}
          />
        )}
      </QueryBoundary>
      <LoadMore query={list} />
      {resending && <ResendFailedDialog webhookId={webhook.id} onClose={() => setResending(false)} />}
    </Card>
  );
}
