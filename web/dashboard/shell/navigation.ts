import {
  Boxes,
  CreditCard,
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
import type { Workspace } from '../api/workspace.ts';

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
      { label: 'Billing', to: '/w/$workspaceId/billing', icon: CreditCard, needs: 'workspace:manage' },
    ],
  },
] as const;

/** All that is open to a member who is limited to some projects. */
const PER_PROJECT_AREAS = /^\/w\/\$workspaceId\/(files|intakes|projects|access-tokens)$/;

export function mayOpen(workspace: Workspace, { to, needs }: { to: string; needs: RolePermission }): boolean {
  return PER_PROJECT_AREAS.test(to) ? workspace.can(needs) : workspace.canEverywhere(needs);
}

/** The same by the address, for those who arrive by a link rather than the sidebar. */
export function mayOpenPath(workspace: Workspace, pathname: string): boolean {
  const area = `/w/$workspaceId/${pathname.split('/')[3]}`;
  const link = NAVIGATION.flatMap(({ links }) => [...links]).find(({ to }) => to === area);
  return link === undefined || mayOpen(workspace, link);
}
