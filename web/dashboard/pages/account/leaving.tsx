// The ways out: of one workspace, and of the server.
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Card, ConfirmDialog } from '../../../ui/index.ts';
import { api, enterDashboard, useMe, useWorkspace } from '../../api/index.ts';
import { ConfirmIdentityDialog } from './security/confirm-identity.tsx';

export function LeaveDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { id, name } = useWorkspace();
  return (
    <ConfirmDialog
      title={`Leave ${name}?`}
      description="You will need a new invitation to come back."
      confirmLabel="Leave"
      onConfirm={() => api.delete(`/me/workspaces/${id}`).then(() => enterDashboard())}
      onClose={onClose}
    />
  );
}

function DeleteAccountDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { user } = useMe();
  return (
    <ConfirmIdentityDialog
      danger
      title="Delete your account?"
      description={`${user.email} leaves every workspace, and its access tokens stop working. Files and intakes stay with their workspaces, and audit logs keep your address for 400 days. It cannot be undone.`}
      submitLabel="Delete my account"
      run={(confirmation) =>
        api.post('/auth/delete-account', confirmation).then(() => location.replace('/sign-in'))
      }
      onClose={onClose}
    />
  );
}

/** For somebody who is in no workspace, and so has no Account page. */
export function DeleteAccountLink(): ReactNode {
  const [deleting, setDeleting] = useState(false);
  return (
    <>
      <button type="button" className="link" onClick={() => setDeleting(true)}>
        Delete account
      </button>
      {deleting && <DeleteAccountDialog onClose={() => setDeleting(false)} />}
    </>
  );
}

export function LeavingCards(): ReactNode {
  const { name, projectIds } = useWorkspace();
  const [open, setOpen] = useState<'leave' | 'delete'>();
  const close = (): void => setOpen(undefined);
  return (
    <>
      {/* Everybody else leaves on the Team page. */}
      {projectIds && (
        <Card
          title="Leave this workspace"
          description={`You have access to some projects of ${name}.`}
          actions={<Button onClick={() => setOpen('leave')}>Leave workspace</Button>}
        />
      )}
      <Card
        title="Delete your account"
        description="A workspace’s only owner must first hand it over or delete it."
        actions={
          <Button variant="danger" icon={Trash2} onClick={() => setOpen('delete')}>
            Delete account
          </Button>
        }
      />
      {open === 'leave' && <LeaveDialog onClose={close} />}
      {open === 'delete' && <DeleteAccountDialog onClose={close} />}
    </>
  );
}
