import { RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Invitation } from '../../../../src/contract/dashboard/team.ts';
import { mayAssign } from '../../../../src/contract/dashboard/team-roles.ts';
import {
  Badge,
  Card,
  type Column,
  DataTable,
  formatDate,
  LoadMore,
  Menu,
  MenuItem,
  QueryBoundary,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList, useWorkspaceMutation } from '../../api/index.ts';
import { ScopeText } from '../api-keys/project-scope.tsx';
import { RoleBadge } from './role-field.tsx';

const COLUMNS: Column<Invitation>[] = [
  { header: 'Email', cell: ({ email }) => <span className="font-medium">{email}</span> },
  { header: 'Role', className: 'md:w-36', cell: ({ role }) => <RoleBadge of={role} /> },
  {
    header: 'Projects',
    className: 'md:w-56',
    cell: ({ projectIds }) => <ScopeText projectIds={projectIds} />,
  },
  {
    header: 'Expires',
    className: 'md:w-44',
    cell: ({ status, expiresAt }) =>
      status === 'expired' ? <Badge tone="warning">Expired</Badge> : formatDate(expiresAt),
  },
];

export function InvitationsCard({
  onInviteAgain,
}: {
  onInviteAgain: (invitation: Invitation) => void;
}): ReactNode {
  const { role } = useWorkspace();
  const invitations = useWorkspaceList<Invitation>('/invitations');
  const revoke = useWorkspaceMutation((api, id: string) => api.delete(`/invitations/${id}`), {
    success: 'Revoked the invitation',
    toastError: true,
  });
  const actionsFor = (invitation: Invitation): ReactNode =>
    mayAssign(role, invitation.role) && (
      <Menu label={`Actions for ${invitation.email}`}>
        <MenuItem icon={RotateCw} onSelect={() => onInviteAgain(invitation)}>
          Invite again
        </MenuItem>
        <MenuItem danger icon={X} onSelect={() => revoke.mutate(invitation.id)}>
          Revoke
        </MenuItem>
      </Menu>
    );

  return (
    <Card flush title="Open invitations">
      <QueryBoundary
        query={invitations}
        empty={<p className="px-4 py-6 text-muted sm:px-5">Nobody is waiting to join.</p>}
      >
        {(rows) => (
          <DataTable
            label="Open invitations"
            rows={rows}
            rowKey={({ id }) => id}
            columns={COLUMNS}
            actions={actionsFor}
          />
        )}
      </QueryBoundary>
      <LoadMore query={invitations} />
    </Card>
  );
}
