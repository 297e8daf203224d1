import type { ReactNode } from 'react';
import { mayAssign } from '../../../../src/contract/dashboard/team-roles.ts';
import { ROLES, type Role } from '../../../../src/contract/roles.ts';
import { Badge, capitalize, RadioCards } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: 'Sees and downloads files. Changes nothing.',
  member: 'Uploads and manages files and intakes.',
  admin: 'Manages files, intakes, projects, keys, webhooks and the team.',
  owner: 'Does everything, including managing other owners.',
};

export function RoleField(props: { value: Role; onChange: (role: Role) => void }): ReactNode {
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
