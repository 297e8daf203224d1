import { LogOut, UserCog, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TeamMember } from '../../../../src/contract/dashboard/team.ts';
import { mayAssign } from '../../../../src/contract/dashboard/team-roles.ts';
import {
  Avatar,
  Card,
  type Column,
  ConfirmDialog,
  DataTable,
  FormDialog,
  LoadMore,
  Menu,
  MenuItem,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import {
  refreshMe,
  useEdits,
  useMe,
  useWorkspace,
  useWorkspaceList,
  useWorkspaceMutation,
} from '../../api/index.ts';
import { LeaveDialog } from '../account/leaving.tsx';
import { ScopeText } from '../api-keys/project-scope.tsx';
import { RightsFields, RoleBadge, wantedRights } from './role-field.tsx';

function Person({ member }: { member: TeamMember }): ReactNode {
  const { user } = useMe();
  return (
    <div className="flex items-center gap-3">
      <Avatar name={member.name} />
      <div className="min-w-0">
        <p className="font-medium">
          <bdi>{member.name}</bdi>{' '}
          {member.id === user.id && <span className="font-normal text-muted">(you)</span>}
        </p>
        <p className="text-muted">{member.email}</p>
      </div>
    </div>
  );
}

const COLUMNS: Column<TeamMember>[] = [
  { header: 'Person', cell: (member) => <Person member={member} /> },
  { header: 'Role', className: 'md:w-36', cell: ({ role }) => <RoleBadge of={role} /> },
  {
    header: 'Projects',
    className: 'md:w-56',
    cell: ({ projectIds }) => <ScopeText projectIds={projectIds} />,
  },
  { header: 'Joined', className: 'md:w-44', cell: ({ joinedAt }) => <Time value={joinedAt} /> },
];

export function MembersCard(): ReactNode {
  const { user } = useMe();
  const workspace = useWorkspace();
  const members = useWorkspaceList<TeamMember>('/members');
  const [editing, setEditing] = useState<TeamMember | null>(null);
  const [doomed, setDoomed] = useState<TeamMember | null>(null);
  const [leaving, setLeaving] = useState(false);
  const remove = useWorkspaceMutation((api, id: string) => api.delete(`/members/${id}`), {
    success: 'Removed the member',
  });

  function actionsFor(member: TeamMember): ReactNode {
    const [isSelf, mayChange] = [member.id === user.id, mayAssign(workspace.role, member.role)];
    if (!isSelf && !mayChange) return null;
    return (
      <Menu label={`Actions for ${member.email}`}>
        {mayChange && (
          <MenuItem icon={UserCog} onSelect={() => setEditing(member)}>
            Change role or projects
          </MenuItem>
        )}
        {isSelf ? (
          <MenuItem danger icon={LogOut} onSelect={() => setLeaving(true)}>
            Leave workspace
          </MenuItem>
        ) : (
          <MenuItem danger icon={UserMinus} onSelect={() => setDoomed(member)}>
            Remove
          </MenuItem>
        )}
      </Menu>
    );
  }

  return (
    <Card flush title="Members">
      <QueryBoundary query={members}>
        {(rows) => (
          <DataTable
            label="Members"
            rows={rows}
            rowKey={({ id }) => id}
            columns={COLUMNS}
            actions={actionsFor}
          />
        )}
      </QueryBoundary>
      <LoadMore query={members} />
      {editing && <RoleDialog member={editing} onClose={() => setEditing(null)} />}
      {doomed && (
        <ConfirmDialog
          title={`Remove ${doomed.name}?`}
          description="They lose access at once, and their open invitations are revoked. API keys and webhooks that they made keep working."
          confirmLabel="Remove"
          onConfirm={() => remove.mutateAsync(doomed.id)}
          onClose={() => setDoomed(null)}
        />
      )}
      {leaving && <LeaveDialog onClose={() => setLeaving(false)} />}
    </Card>
  );
}

function RoleDialog({ member, onClose }: { member: TeamMember; onClose: () => void }): ReactNode {
  const edits = useEdits(member, ({ role, projectIds }) => ({ role, projectIds }), {
    role: 'the role',
    projectIds: 'the projects',
  });
  const change = useWorkspaceMutation(
    (api) =>
      edits
        .save((draft, saved) =>
          api.patch(`/members/${member.id}`, { ...wantedRights(draft), expected: saved }),
        )
        .then(refreshMe),
    {
      success: 'Saved the change',
      onSuccess: onClose,
    },
  );
  return (
    <FormDialog
      title="Change role or projects"
      description={member.email}
      submitLabel="Save"
      pending={change.isPending}
      error={change.error}
      onSubmit={() => change.mutate()}
      onClose={onClose}
    >
      <RightsFields value={edits.draft} onChange={edits.change} />
    </FormDialog>
  );
}
