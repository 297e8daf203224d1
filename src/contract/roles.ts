export const ROLES = ['viewer', 'member', 'admin', 'owner'] as const;
export type Role = (typeof ROLES)[number];

/** The lowest role that holds each dashboard permission. Every role has all that the one before it has. */
const LOWEST_ROLE = {
  'workspace:view': 'viewer',
  'intake:view': 'viewer',
  'file:manage': 'member',
  'intake:manage': 'member',
  'project:manage': 'admin',
  'key:manage': 'admin',
  'webhook:manage': 'admin',
  'member:manage': 'admin',
  'audit:view': 'admin',
  'workspace:manage': 'owner',
} as const satisfies Record<string, Role>;

export type RolePermission = keyof typeof LOWEST_ROLE;

export function rolesThatCan(permission: RolePermission): Role[] {
  return ROLES.filter((role) => roleCan(role, permission));
}

export function roleCan(role: Role, permission: RolePermission): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(LOWEST_ROLE[permission]);
}

export function lowerRole(one: Role, other: Role): Role {
  return ROLES.indexOf(one) <= ROLES.indexOf(other) ? one : other;
}
