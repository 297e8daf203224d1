import {
  Boxes,
  FolderOpen,
  Gauge,
  House,
  Inbox,
  KeyRound,
  ScrollText,
  SquareTerminal,
  Users,
  Webhook,
} from 'lucide-react';
import type { RolePermission } from '../../../src/contract/roles.ts';

export const NAVIGATION = [
  {
    heading: null,
    links: [
      { label: 'Overview', to: '/w/$workspaceId', icon: House, needs: 'workspace:view' },
      { label: 'Files', to: '/w/$workspaceId/files', icon: FolderOpen, needs: 'workspace:view' },
      { label: 'Intakes', to: '/w/$workspaceId/intakes', icon: Inbox, needs: 'intake:view' },
    ],
  },
  {
    heading: 'Develop',
    links: [
      { label: 'Projects', to: '/w/$workspaceId/projects', icon: Boxes, needs: 'workspace:view' },
      { label: 'API keys', to: '/w/$workspaceId/api-keys', icon: KeyRound, needs: 'key:manage' },
      {
        label: 'Access tokens',
        to: '/w/$workspaceId/access-tokens',
        icon: SquareTerminal,
        needs: 'workspace:view',
      },
      { label: 'Webhooks', to: '/w/$workspaceId/webhooks', icon: Webhook, needs: 'webhook:manage' },
    ],
  },
  {
    heading: 'Workspace',
    links: [
      { label: 'Team', to: '/w/$workspaceId/team', icon: Users, needs: 'workspace:view' },
      { label: 'Audit log', to: '/w/$workspaceId/audit', icon: ScrollText, needs: 'audit:view' },
      { label: 'Plan and usage', to: '/w/$workspaceId/usage', icon: Gauge, needs: 'workspace:view' },
    ],
  },
] as const;

/** What the area at this address needs, for those who arrive by a link rather than the sidebar. */
export function permissionFor(pathname: string): RolePermission {
  const area = `/w/$workspaceId/${pathname.split('/')[3]}`;
  return (
    NAVIGATION.flatMap(({ links }) => [...links]).find(({ to }) => to === area)?.needs ?? 'workspace:view'
  );
}
