import { type ReactNode, useState } from 'react';
import type { CreatedAccessToken } from '../../../../src/contract/dashboard/access-tokens.ts';
import { lowerRole, ROLES, type Role } from '../../../../src/contract/roles.ts';
import {
  CodeBlock,
  capitalize,
  FormDialog,
  SecretOnce,
  Select,
  SHOWN_ONCE,
  ShownOnceDialog,
  TextField,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { ExpiryField, expiryAfter } from '../api-keys/expiry.tsx';
import { ScopeField } from '../api-keys/project-scope.tsx';

const ABILITIES: Record<Role, string> = {
  viewer: 'It lists, downloads and exports files, and changes nothing.',
  member: 'It also uploads, moves and erases files, and manages intakes.',
  admin: 'It manages files, intakes, projects, API keys and webhooks.',
  owner: 'It does all that an owner can, apart from making tokens and changing the team.',
};

export function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const own = useWorkspace().role;
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const [projectIds, setProjectIds] = useState<string[] | null>(null);
  const [days, setDays] = useState('90');
  const create = useWorkspaceMutation((api) =>
    api.post<CreatedAccessToken>('/tokens', {
      name,
      role,
      projectIds,
      expiresAt: expiryAfter(days),
    }),
  );

  if (create.data) {
    const { token } = create.data;
    return (
      <ShownOnceDialog title="Your new access token" onClose={onClose}>
        <div className="space-y-4">
          <SecretOnce label="Access token" value={token} />
          <CodeBlock
            wrap
            label="Try it"
            code={`export STOWAGE_URL=${location.origin}\nexport STOWAGE_TOKEN=${token}\nstowage files list`}
          />
        </div>
      </ShownOnceDialog>
    );
  }
  return (
    <FormDialog
      title="New access token"
      description="It never has more than your own role and projects, and ends if you leave the workspace."
      submitLabel="Create token"
      onClose={onClose}
      onSubmit={() => create.mutate()}
      warning={create.isPending ? SHOWN_ONCE : name !== '' && UNSAVED_CHANGES}
      pending={create.isPending}
      error={create.error}
    >
      <TextField
        label="Name"
        name="name"
        hint="The audit log shows it beside all that the token does."
        required
        maxLength={100}
        autoComplete="off"
        placeholder="Nightly export"
        value={name}
        onChange={setName}
      />
      <Select
        label="Role"
        name="role"
        hint={ABILITIES[role]}
        options={ROLES.filter((value) => lowerRole(own, value) === value).map((value) => ({
          value,
          label: capitalize(value),
        }))}
        value={role}
        onChange={setRole}
      />
      <ScopeField
        value={projectIds}
        onChange={setProjectIds}
        hint="It also cannot reach what concerns the whole workspace, such as keys, webhooks and usage."
      />
      <ExpiryField days={days} onChange={setDays} />
    </FormDialog>
  );
}
