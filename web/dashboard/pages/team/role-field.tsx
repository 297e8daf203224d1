import type { ReactNode } from 'react';
import { mayAssign } from '../../../../src/contract/dashboard/team-roles.ts';
import { ROLES, type Role } from '../../../../src/contract/roles.ts';
import { Badge, capitalize, RadioCards } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';
import { ScopeField } from '../api-keys/project-scope.tsx';

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: 'Sees and downloads files. Changes nothing.',
  member: 'Uploads and manages files and intakes.',
  admin: 'Manages files, intakes, projects, keys, webhooks and the team.',
  owner: 'Does everything, including managing other owners.',
};

/** For somebody who is limited to some projects, where that differs. */
export const LIMITED_ADMIN = 'Manages files, intakes and project settings.';

export interface Rights {
  role: Role;
  projectIds: string[] | null;
}

/** What to send: an owner is never limited. */
export function wantedRights({ role, projectIds }: Rights): Rights {
  return { role, projectIds: role === 'owner' ? null : projectIds };
}

export function RightsFields({
  value,
  onChange,
}: {
  value: Rights;
  onChange: (change: Partial<Rights>) => void;
}): ReactNode {
  return (
    <>
      <RoleField value={value.role} onChange={(role) => onChange({ role })} />
      {value.role === 'owner' ? (
        <p className="text-muted">An owner always has every project.</p>
      ) : (
        <ScopeField
          value={value.projectIds}
          onChange={(projectIds) => onChange({ projectIds })}
          hint="Whatever their role, they also cannot reach the team, API keys, webhooks, usage or the audit log."
        />
      )}
    </>
  );
}

function RoleField(props: { value: Role; onChange: (role: Role) => void }): ReactNode {
  const own = useWorkspace().role;
  const options = ROLES.filter((role) => mayAssign(own, role)).map((value) => ({
    value,
    label: capitalize(value),
    description: ROLE_DESCRIPTIONS[value],
  }));
  return <RadioCards label="Role" name="role" columns={1} options={options} {...props} />;
}

export function RoleBadge({ of }: { of: Role }): ReactNode {
  return <Badge tone={of === 'owner' ? 'accent' : 'neutral'}>{capitalize(of)}</Badge>;
}
