import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import { BACK_LINK_CLASS, PageHeader, QueryBoundary } from '../../../ui/index.ts';
import { useWorkspaceQuery } from '../../api/index.ts';
import { useSheetHistory } from '../../shell/use-sheet-history.ts';
import { WebhookBadge } from './badges.tsx';
import { DeliveryLog } from './delivery-log.tsx';
import { DeliverySheet } from './delivery-sheet.tsx';
import { EndpointActions } from './endpoint-actions.tsx';
import { EndpointSummary } from './endpoint-summary.tsx';

const ROUTE = '/signed-in/w/$workspaceId/webhooks/$webhookId';

export function WebhookPage(): ReactNode {
  const params = useParams({ from: ROUTE });
  const search = useSearch({ from: ROUTE });
  const navigate = useNavigate();
  const path = `/webhooks/${encodeURIComponent(params.webhookId)}`;
  const query = useWorkspaceQuery<{ webhook: Webhook }>(path, undefined, {
    refetchInterval: ({ state }) => state.data !== undefined && 5000,
  });
  const sheet = useSheetHistory('delivery');
  const webhook = query.data?.webhook;
  const show = (changes: typeof search): void =>
    void navigate({
      to: '/w/$workspaceId/webhooks/$webhookId',
      params,
      search: { ...search, ...changes },
      replace: true,
      resetScroll: false,
    });
  return (
    <>
      <PageHeader
        title={webhook ? new URL(webhook.url).host : 'Endpoint'}
        description={webhook?.description}
        badge={webhook && <WebhookBadge webhook={webhook} />}
        back={
          <Link
            to="/w/$workspaceId/webhooks"
            params={{ workspaceId: params.workspaceId }}
            activeOptions={{ exact: true }}
            className={BACK_LINK_CLASS}
          >
            <ArrowLeft aria-hidden="true" /> Webhooks
          </Link>
        }
        actions={webhook && <EndpointActions webhook={webhook} onTested={sheet.open} />}
      />
      <QueryBoundary query={query}>
        {({ webhook }) => (
          <div className="space-y-6">
            <EndpointSummary webhook={webhook} />
            <DeliveryLog
              webhook={webhook}
              status={search.status}
              onFilter={(status) => show({ status })}
              onOpen={sheet.open}
            />
            {search.delivery && (
              <DeliverySheet webhook={webhook} deliveryId={search.delivery} onClose={sheet.close} />
            )}
          </div>
        )}
      </QueryBoundary>
    </>
  );
}
