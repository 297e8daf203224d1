import type { ReactNode } from 'react';
import type { Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import { Banner, Card, DetailList, formatDateTime } from '../../../ui/index.ts';
import { useProjects } from '../../api/index.ts';
import { EventBadges } from './badges.tsx';
import { SOURCES } from './choices.ts';

function Health({ webhook: { disabledReason, failingSince } }: { webhook: Webhook }): ReactNode {
  const recovery = 'Enable it, then choose “Resend failed” to get the events that it missed.';
  if (disabledReason === 'failing')
    return (
      <Banner tone="danger" title="Disabled after five days of failures">
        {recovery}
      </Banner>
    );
  if (disabledReason) return <Banner title="Nothing is being sent to this endpoint">{recovery}</Banner>;
  return (
    failingSince && (
      <Banner tone="warning" title={`Failing since ${formatDateTime(failingSince)}`}>
        Its events are being retried. After five days without a success it is disabled, and the owners are
        told.
      </Banner>
    )
  );
}

export function EndpointSummary({ webhook }: { webhook: Webhook }): ReactNode {
  const { url, sources, projectIds, previousSecretExpiresAt: overlapEnd } = webhook;
  const named = useProjects().data?.filter(({ id }) => projectIds?.includes(id));
  const chosen = named
    ? named.map(({ name }) => name).join(', ') || 'Only deleted projects'
    : 'Chosen projects';
  return (
    <>
      <Health webhook={webhook} />
      <Card flush className="px-4 py-1 sm:px-5">
        <DetailList
          items={[
            { label: 'URL', value: <span className="font-mono text-[0.8125rem]">{url}</span> },
            { label: 'Events', value: <EventBadges webhook={webhook} /> },
            { label: 'Sources', value: sources.map((source) => SOURCES[source]).join(', ') },
            { label: 'Projects', value: projectIds === null ? 'All projects' : chosen },
            ...(overlapEnd
              ? [{ label: 'Old secret', value: `Also signs until ${formatDateTime(overlapEnd)}` }]
              : []),
          ]}
        />
      </Card>
    </>
  );
}
