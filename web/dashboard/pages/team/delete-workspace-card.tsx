import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { asItReads } from '../../../ui/format.ts';
import { Button, Card, TextField } from '../../../ui/index.ts';
import { enterDashboard, useWorkspace } from '../../api/index.ts';
import { ConfirmIdentityDialog } from '../account/security/confirm-identity.tsx';

export function DeleteWorkspaceCard(): ReactNode {
  const { name, api } = useWorkspace();
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <>
      <Card
        title="Delete this workspace"
        description="All that it holds goes with it. Its members keep their accounts."
        actions={
          <Button variant="danger" icon={Trash2} onClick={() => setTyped('')}>
            Delete workspace
          </Button>
        }
      />
      {typed !== null && (
        <ConfirmIdentityDialog
          danger
          title={`Delete ${name}?`}
          description="This deletes every project, file and intake, the keys, the webhooks and the audit log. Its links stop working at once, though a cache may show a public file for a while. It cannot be undone."
          submitLabel="Delete everything"
          submitDisabled={asItReads(typed) !== asItReads(name)}
          run={(confirmation) => api.delete('', { ...confirmation, name }).then(() => enterDashboard())}
          onClose={() => setTyped(null)}
        >
          <TextField
            label={`Type “${name}” to confirm`}
            name="name"
            autoComplete="off"
            value={typed}
            onChange={setTyped}
          />
        </ConfirmIdentityDialog>
      )}
    </>
  );
}
