import type { ReactNode } from 'react';
import type { Webhook } from '../../../../../src/contract/dashboard/webhooks.ts';
import { Card, Select, Switch, tellApart } from '../../../../ui/index.ts';
import { useMe, useWholeList, useWorkspace } from '../../../api/index.ts';
import type { SectionProps } from './draft.ts';

export function NoticesCard({ draft, change, saved }: SectionProps): ReactNode {
  const { instance } = useMe();
  const seesWebhooks = useWorkspace().canEverywhere('webhook:manage');
  const webhooks = useWholeList<Webhook>('/webhooks', { enabled: seesWebhooks });
  const options = [
    { value: '', label: 'None' },
    ...tellApart((webhooks.data ?? []).map(({ id, url }) => ({ id, name: url }))).map(({ id, name }) => ({
      value: id,
      label: name,
    })),
  ];
  if (!options.some(({ value }) => value === draft.webhookId)) {
    options.push({
      value: draft.webhookId,
      label: webhooks.data ? 'A deleted endpoint' : 'The linked endpoint',
    });
  }
  return (
    <Card title="When a submission arrives">
      <div className="space-y-5">
        <Switch
          label="Review it"
          description="You approve each file, or send it back with a comment for the visitor to replace."
          checked={draft.review}
          onChange={(review) => change({ review })}
        />
        <Switch
          label={saved ? 'Email whoever made this intake' : 'Email me'}
          description={
            instance.smtp
              ? 'A short notice with a link to the inbox.'
              : 'Mail is not set up on this server yet.'
          }
          checked={draft.notifyOwner}
          onChange={(notifyOwner) => change({ notifyOwner })}
        />
        {seesWebhooks && (
          <Select
            label="Linked webhook"
            name="webhookId"
            hint={
              <>
                It gets <code className="inline-code">intake.completed</code>, whatever its filters say.
              </>
            }
            error={webhooks.error?.message}
            options={options}
            value={draft.webhookId}
            onChange={(webhookId) => change({ webhookId })}
          />
        )}
      </div>
    </Card>
  );
}
