import { type ReactNode, useState } from 'react';
import { FormDialog, plural, TextField, toast } from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';

const WEEK_MS = 7 * 24 * 3_600_000;

/** As a `datetime-local` input wants it. */
function toLocalInput(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function ResendFailedDialog({
  webhookId,
  onClose,
}: {
  webhookId: string;
  onClose: () => void;
}): ReactNode {
  const [since, setSince] = useState(() => toLocalInput(Date.now() - WEEK_MS));
  const resend = useWorkspaceMutation(
    (api) =>
      api.post<{ count: number }>(`/webhooks/${webhookId}/resend-failed`, {
        since: new Date(since).toJSON(),
      }),
    {
      onSuccess({ count }) {
        if (count === 0) toast.info('There is nothing to resend from that time on');
        else toast.success(`Resending ${plural(count, 'event')}`);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      size="sm"
      title="Resend failed events"
      description="Events that failed, are waiting for a retry, or were skipped while the endpoint was disabled are sent now."
      submitLabel="Resend"
      onClose={onClose}
      onSubmit={() => resend.mutate()}
      pending={resend.isPending}
      error={resend.error}
    >
      <TextField
        label="Events since"
        name="since"
        type="datetime-local"
        required
        hint="In your time zone. The log goes back 30 days."
        value={since}
        onChange={setSince}
      />
    </FormDialog>
  );
}
