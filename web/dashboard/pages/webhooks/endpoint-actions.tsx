import { useNavigate } from '@tanstack/react-router';
import { Ellipsis, KeyRound, Pause, Pencil, Play, Send, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Delivery, Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import { Button, ConfirmDialog, Menu, MenuItem, MenuSeparator } from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { EditEndpoint } from './endpoint-dialog.tsx';
import { RotateDialog } from './rotate-dialog.tsx';

interface EndpointActionsProps {
  webhook: Webhook;
  onTested: (deliveryId: string) => void;
}

export function EndpointActions({ webhook, onTested }: EndpointActionsProps): ReactNode {
  const { id: workspaceId } = useWorkspace();
  const navigate = useNavigate();
  const path = `/webhooks/${webhook.id}`;
  const [dialog, setDialog] = useState<'edit' | 'rotate' | 'disable' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const test = useWorkspaceMutation((api) => api.post<{ delivery: Delivery }>(`${path}/test`, {}), {
    toastError: true,
    onSuccess: ({ delivery }) => onTested(delivery.id),
  });
  const enable = useWorkspaceMutation((api) => api.patch(path, { enabled: true }), {
    success: 'Endpoint enabled',
    toastError: true,
  });
  const disable = useWorkspaceMutation((api) => api.patch(path, { enabled: false }), {
    success: 'Endpoint disabled',
  });
  const remove = useWorkspaceMutation((api) => api.delete(path), {
    success: 'Endpoint deleted',
    onSuccess: () => navigate({ to: '/w/$workspaceId/webhooks', params: { workspaceId } }),
  });
  return (
    <>
      {webhook.enabled ? (
        <Button variant="primary" icon={Send} loading={test.isPending} onClick={() => test.mutate()}>
          Send test event
        </Button>
      ) : (
        <Button variant="primary" icon={Play} loading={enable.isPending} onClick={() => enable.mutate()}>
          Enable
        </Button>
      )}
      <Button icon={Pencil} onClick={() => setDialog('edit')}>
        Edit
      </Button>
      <Menu trigger={<Button icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={KeyRound} onSelect={() => setDialog('rotate')}>
          Rotate secret
        </MenuItem>
        {webhook.enabled && (
          <MenuItem icon={Pause} onSelect={() => setDialog('disable')}>
            Disable
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={() => setDialog('delete')}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === 'edit' && <EditEndpoint webhook={webhook} onClose={close} />}
      {dialog === 'rotate' && <RotateDialog webhook={webhook} onClose={close} />}
      {dialog === 'disable' && (
        <ConfirmDialog
          danger={false}
          title="Disable this endpoint?"
          description="Nothing is sent to it until you enable it. The events that it misses are logged, and can be resent for 30 days."
          confirmLabel="Disable"
          onConfirm={() => disable.mutateAsync()}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title="Delete this endpoint?"
          description="Its log goes too, with any events that have yet to be delivered. This cannot be undone."
          confirmLabel="Delete endpoint"
          onConfirm={() => remove.mutateAsync()}
          onClose={close}
        />
      )}
    </>
  );
}
