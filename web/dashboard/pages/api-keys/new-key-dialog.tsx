import { type ReactNode, useState } from 'react';
import type { CreatedApiKey, KeyPermission } from '../../../../src/contract/schemas/keys.ts';
import {
  CheckboxGroup,
  FormDialog,
  SecretOnce,
  SHOWN_ONCE,
  ShownOnceDialog,
  TextField,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';
import { ExpiryField, expiryAfter } from './expiry.tsx';
import { PERMISSIONS } from './permissions.ts';
import { ScopeField } from './project-scope.tsx';

export function NewKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [permissions, setPermissions] = useState<KeyPermission[]>(['files.read', 'files.write']);
  const [projectIds, setProjectIds] = useState<string[] | null>(null);
  const [days, setDays] = useState('');
  const create = useWorkspaceMutation((api) =>
    api.post<CreatedApiKey>('/api-keys', {
      name,
      permissions,
      projectIds,
      expiresAt: expiryAfter(days),
    }),
  );

  if (create.data) {
    return (
      <ShownOnceDialog title="Your new API key" onClose={onClose}>
        <SecretOnce label="API key" value={create.data.key} />
      </ShownOnceDialog>
    );
  }
  return (
    <FormDialog
      title="New API key"
      description="Give each application its own key, with only what it needs."
      submitLabel="Create key"
      onClose={onClose}
      onSubmit={() => create.mutate()}
      warning={create.isPending ? SHOWN_ONCE : name !== '' && UNSAVED_CHANGES}
      pending={create.isPending}
      error={create.error}
    >
      <TextField
        label="Name"
        name="name"
        required
        maxLength={100}
        autoComplete="off"
        placeholder="Production server"
        value={name}
        onChange={setName}
      />
      <CheckboxGroup
        label="Permissions"
        name="permissions"
        options={PERMISSIONS}
        value={permissions}
        onChange={setPermissions}
      />
      <ScopeField value={projectIds} onChange={setProjectIds} />
      <ExpiryField days={days} onChange={setDays} />
    </FormDialog>
  );
}
