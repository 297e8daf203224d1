import { type ReactNode, useState } from 'react';
import type { WorkspacePlan } from '../../../../src/contract/dashboard/usage.ts';
import { ConfirmDialog, TextField } from '../../../ui/index.ts';
import { api, refreshMe, useMe, useWorkspaceMutation } from '../../api/index.ts';

/** Suspends the workspace, or restores one that is suspended. */
export function SuspensionDialog({
  workspace,
  onClose,
}: {
  workspace: WorkspacePlan;
  onClose: () => void;
}): ReactNode {
  const { id, name, suspension } = workspace;
  const { payments } = useMe().instance;
  const [reason, setReason] = useState('');
  const path = `/admin/workspaces/${id}/suspension`;
  const change = useWorkspaceMutation(() => (suspension ? api.delete(path) : api.put(path, { reason })), {
    success: suspension ? 'Workspace restored' : 'Workspace suspended',
    onSuccess: refreshMe,
  });
  const shared = { onClose, onConfirm: () => change.mutateAsync() };

  if (suspension) {
    return (
      <ConfirmDialog
        {...shared}
        danger={false}
        title={`Restore ${name}?`}
        description="Its keys, tokens, intakes and URLs work again at once."
        confirmLabel="Restore workspace"
      >
        <p className="rounded-lg bg-sunken px-3 py-2.5 wrap-anywhere">
          <span className="block text-muted">Why it was suspended</span>
          {suspension.reason}
        </p>
      </ConfirmDialog>
    );
  }
  return (
    <ConfirmDialog
      {...shared}
      title={`Suspend ${name}?`}
      description={`Its keys, tokens, uploads, intakes and download URLs stop working until you restore it. Suspending deletes nothing${payments ? ', and cancels no subscription' : ''}.`}
      confirmLabel="Suspend workspace"
    >
      <TextField
        label="Reason"
        name="reason"
        required
        maxLength={500}
        autoComplete="off"
        hint="Every member sees it. Say how to reach you."
        value={reason}
        onChange={setReason}
      />
    </ConfirmDialog>
  );
}
