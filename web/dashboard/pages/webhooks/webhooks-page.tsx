import { Link, useNavigate } from '@tanstack/react-router';
import { Plus, Webhook as WebhookIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import {
  Button,
  Card,
  DataTable,
  EmptyState,
  LoadMore,
  PageHeader,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList } from '../../api/index.ts';
import { EventBadges, WebhookBadge } from './badges.tsx';
import { AddEndpoint } from './endpoint-dialog.tsx';

const DETAIL = '/w/$workspaceId/webhooks/$webhookId';

export function WebhooksPage(): ReactNode {
  const { id: workspaceId } = useWorkspace();
  const navigate = useNavigate();
  const list = useWorkspaceList<Webhook>('/webhooks');
  const [adding, setAdding] = useState(false);
  const open = ({ id }: Webhook): void =>
    void navigate({ to: DETAIL, params: { workspaceId, webhookId: id }, ignoreBlocker: true });
  const empty = (
    <EmptyState icon={WebhookIcon} title="No endpoints yet">
      Add one, and Stowage tells your application as soon as a file is ready, so that it need not poll.
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Webhooks"
        description="Signed events, posted to your server and retried for about a day."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add endpoint
          </Button>
        }
      />
      <Card flush>
        <QueryBoundary query={list} empty={empty}>
          {(rows) => (
            <DataTable
              label="Endpoints"
              rows={rows}
              rowKey={({ id }) => id}
              onRowClick={open}
              columns={[
                {
                  header: 'Endpoint',
                  className: 'md:w-2/5',
                  cell: ({ id, url, description }) => (
                    <>
                      <Link
                        to={DETAIL}
                        params={{ workspaceId, webhookId: id }}
                        className="line-clamp-2 font-medium hover:underline"
                      >
                        {url}
                      </Link>
                      {description && <p className="text-muted">{description}</p>}
                    </>
                  ),
                },
                { header: 'Status', cell: (webhook) => <WebhookBadge webhook={webhook} /> },
                { header: 'Events', cell: (webhook) => <EventBadges webhook={webhook} /> },
                { header: 'Added', hideOnPhone: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
              ]}
            />
          )}
        </QueryBoundary>
        <LoadMore query={list} />
      </Card>
      {adding && <AddEndpoint onClose={() => setAdding(false)} onAdded={open} />}
    </>
  );
}
