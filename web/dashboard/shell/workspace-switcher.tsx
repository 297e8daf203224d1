import { useNavigate } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalize, Menu, MenuItem, MenuLabel, MenuSeparator, tellApart } from '../../ui/index.ts';
import { useMe } from '../api/session.ts';
import { useWorkspace } from '../api/workspace.ts';
import { IdentityButton } from './identity-button.tsx';

export function WorkspaceSwitcher(): ReactNode {
  const { user, workspaces } = useMe();
  const current = useWorkspace();
  const navigate = useNavigate();
  const trigger = (
    <IdentityButton
      square
      purpose="Switch workspace"
      heading={current.name}
      detail={`${capitalize(current.role)} · ${current.planLabel} plan`}
      className="border bg-surface shadow-card hover:border-line-strong"
    />
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuLabel>Workspaces</MenuLabel>
      {tellApart(workspaces).map(({ id, name }) => (
        <MenuItem
          key={id}
          checked={id === current.id}
          onSelect={() => navigate({ to: '/w/$workspaceId', params: { workspaceId: id } })}
        >
          {name}
        </MenuItem>
      ))}
      {user.isAdministrator && (
        <>
          <MenuSeparator />
          <MenuItem icon={Plus} onSelect={() => navigate({ to: '/new-workspace' })}>
            New workspace
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
