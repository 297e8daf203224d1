import { type ReactNode, useState } from 'react';
import type { CreatedApiKey, KeyPermission } from '../../../../src/contract/schemas/keys.ts';
import {
  CheckboxGroup,
  FormDialog,
  QueryBoundary,
  RadioCards,
  SecretOnce,
  SHOWN_ONCE,
  ShownOnceDialog,
  TextField,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { useProjects, useWorkspaceMutation } from '../../api/index.ts';
import { PERMISSIONS } from './permissions.ts';

const SCOPES = [
  { value: 'all', label: 'All projects', description: 'Including those made later.' },
  { value: 'some', label: 'Chosen projects', description: 'It cannot see the others.' },
] as const;

export function NewKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const projects = useProjects();
  const [name, setName] = useState('');
  const [permissions, setPermissions] = useState<KeyPermission[]>(['files.read', 'files.write']);
  const [scope, setScope] = useState<'all' | 'some'>('all');
  const [chosen, setChosen] = useState<string[]>([]);
  const create = useWorkspaceMutation((api) =>
    api.post<CreatedApiKey>('/api-keys', {
      name,
      permissions,
      projectIds: scope === 'some' ? chosen : undefined,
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
      <RadioCards label="Scope" options={SCOPES} value={scope} onChange={setScope} />
      {scope === 'some' && (
        <QueryBoundary
          query={projects}
          empty={<p className="text-muted">This workspace has no projects yet.</p>}
        >
          {(all) => (
            <CheckboxGroup
              label="Projects"
              name="projectIds"
              columns={2}
              options={all.map(({ id, name }) => ({ value: id, label: name }))}
              value={chosen}
              onChange={setChosen}
            />
          )}
        </QueryBoundary>
      )}
    </FormDialog>
  );
}
