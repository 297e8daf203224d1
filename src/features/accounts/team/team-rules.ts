import { mayAssign } from '../../../contract/dashboard/team-roles.ts';
import { ApiError, notFound } from '../../../contract/errors.ts';
import type { Role } from '../../../contract/roles.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import { lockTeam, roleIn } from './memberships.ts';

/** Takes the team's lock, and gives the actor's role as it is now: it may have changed since the request began. */
export async function lockedRoleOf(tx: Transaction, { workspaceId, userId }: Actor): Promise<Role> {
  await lockTeam(tx, workspaceId);
  const role = userId === null ? 'owner' : await roleIn(tx, workspaceId, userId);
  if (role === undefined) throw notFound('workspace');
  return role;
}

export function checkMayAssign(own: Role, ...roles: Role[]): void {
  if (roles.every((role) => mayAssign(own, role))) return;
  const needed = roles.includes('owner')
    ? 'Only an owner can add, change or remove an owner.'
    : 'Ask an admin.';
  throw new ApiError('FORBIDDEN', `Your role here is ${own}. ${needed}`);
}
