import { useNavigate } from '@tanstack/react-router';
import { LogOut, Monitor, Moon, Sun, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalize, Menu, MenuItem, MenuLabel, MenuSeparator, toast } from '../../ui/index.ts';
import { signOut, useMe } from '../api/session.ts';
import { useWorkspace } from '../api/workspace.ts';
import { IdentityButton } from './identity-button.tsx';
import { chooseTheme, useTheme } from './theme.ts';

const THEMES = [
  { value: 'system', icon: Monitor },
  { value: 'light', icon: Sun },
  { value: 'dark', icon: Moon },
] as const;

export function UserMenu(): ReactNode {
  const { user, instance } = useMe();
  const workspaceId = useWorkspace().id;
  const navigate = useNavigate();
  const theme = useTheme();
  const trigger = (
    <IdentityButton
      purpose="User menu"
      heading={user.name || user.email}
      detail={user.email}
      className="hover:bg-ink/5"
    />
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuItem
        icon={UserRound}
        onSelect={() => navigate({ to: '/w/$workspaceId/account', params: { workspaceId } })}
      >
        Account
      </MenuItem>
      <MenuSeparator />
      <MenuLabel>Theme</MenuLabel>
      {THEMES.map(({ value, icon }) => (
        <MenuItem key={value} icon={icon} checked={theme === value} onSelect={() => chooseTheme(value)}>
          {capitalize(value)}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => signOut().catch(toast.error)}>
        Sign out
      </MenuItem>
      <MenuLabel>Stowage {instance.version}</MenuLabel>
    </Menu>
  );
}
