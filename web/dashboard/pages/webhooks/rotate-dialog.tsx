import { type ReactNode, useState } from 'react';
import type { Webhook, WebhookWithSecret } from '../../../../src/contract/dashboard/webhooks.ts';
import { Banner, FormDialog, formatDateTime, RadioCards, SHOWN_ONCE } from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';
import { SecretDialog } from './secret-dialog.tsx';

const ENDINGS = [
  {
    value: 'later',
    label: 'In 24 hours',
    description: 'Both secrets sign until then, so you can deploy at your own pace.',
  },
  {
    value: 'now',
    label: 'At once',
    description: 'For a secret that has leaked. Deliveries fail until your server has the new one.',
  },
] as const;

export function RotateDialog({ webhook, onClose }: { webhook: Webhook; onClose: () => void }): ReactNode {
  const [ending, setEnding] = useState<'later' | 'now'>('later');
  const rotate = useWorkspaceMutation((api, previousSecretExpiresAt: string | null) =>
    api.post<WebhookWithSecret>(`/webhooks/${webhook.id}/rotate-secret`, {
      overlap: ending === 'later',
      expected: { previousSecretExpiresAt },
    }),
  );
  const overlapEnd = rotate.isPending ? rotate.variables : webhook.previousSecretExpiresAt;
  if (rotate.data) return <SecretDialog secret={rotate.data.secret} onClose={onClose} />;
  return (
    <FormDialog
      title="Rotate the signing secret"
      submitLabel="Rotate secret"
      onClose={onClose}
      onSubmit={() => rotate.mutate(overlapEnd)}
      danger={overlapEnd !== null}
      warning={rotate.isPending && SHOWN_ONCE}
      pending={rotate.isPending}
      error={rotate.error}
    >
      {overlapEnd && (
        <Banner tone="warning" title="The secret from before the last rotation stops at once">
          It was to sign until {formatDateTime(overlapEnd)}. If your server still uses it, deliveries fail
          until your server has one of the newer secrets.
        </Banner>
      )}
      <RadioCards
        label="The current secret stops"
        columns={1}
        options={ENDINGS}
        value={ending}
        onChange={setEnding}
      />
    </FormDialog>
  );
}
