import { type Role, roleCan } from '../roles.ts';

/** Whether somebody may give this role, take it away, or remove its holder. */
export function mayAssign(own: Role | undefined, role: Role): boolean {
  return own === 'owner' || (own !== undefined && roleCan(own, 'member:manage') && role !== 'owner');
}
