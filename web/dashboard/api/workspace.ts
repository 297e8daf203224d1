import { createContext, use } from 'react';
import { type RolePermission, roleCan } from '../../../src/contract/roles.ts';
import { type Api, createApi } from './client.ts';
import { type Me, useMe } from './session.ts';

type Membership = Me['workspaces'][number];

export interface Workspace extends Membership {
  can: (permission: RolePermission) => boolean;
  /** For what concerns the whole workspace, which is closed to a member who is limited to some projects. */
  canEverywhere: (permission: RolePermission) => boolean;
  /** Its paths are relative to `/api/v1/workspaces/:workspaceId`. */
  api: Api;
}

export function toWorkspace(membership: Membership): Workspace {
  return {
    ...membership,
    can: (permission) => roleCan(membership.role, permission),
    canEverywhere: (permission) => !membership.projectIds && roleCan(membership.role, permission),
    api: createApi(`/api/v1/workspaces/${membership.id}`),
  };
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error('useWorkspace works only under workspaceRoute.');
  return workspace;
}

/** Whether this server takes payments, and the user is one who may make them here. */
export function useMayPay(): boolean {
  const { can } = useWorkspace();
  return useMe().instance.payments && can('workspace:manage');
}
