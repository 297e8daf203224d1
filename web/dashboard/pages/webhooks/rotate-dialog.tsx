import { type ReactNode, useState } from 'react';
import type { WebhookWithSecret } from '../../../../src/contract/dashboard/webhooks.ts';
import { FormDialog, RadioCards } from '../../../ui/index.ts';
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

export function RotateDialog({ webhookId, onClose }: { webhookId: string; onClose: () => void }): ReactNode {
  const [ending, setEnding] = useState<'later' | 'now'>('later');
  const rotate = useWorkspaceMutation((api) =>
    api.post<WebhookWithSecret>(`/webhooks/${webhookId}/rotate-secret`, { overlap: ending === 'later' }),
  );
  if (rotate.data) return <SecretDialog secret={rotate.data.secret} onClose={onClose} />;
  return (
    <FormDialog
      title="Rotate the signing secret"
      submitLabel="Rotate secret"
      onClose={onClose}
      onSubmit={() => rotate.mutate()}
      pending={rotate.isPending}
      error={rotate.error}
    >
      <RadioCards
        label="The old secret stops"
        columns={1}
        options={ENDINGS}
        value={ending}
        onChange={setEnding}
      />
    </FormDialog>
  );
}
