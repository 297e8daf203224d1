import { mayAssign } from '../../../contract/dashboard/team-roles.ts';
import { ApiError, notFound } from '../../../contract/errors.ts';
import type { Role } from '../../../contract/roles.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import { lockTeam, type Membership, membershipOf } from './memberships.ts';

export const LIMITED_ACCESS =
  'Your access is limited to some projects, and this concerns the whole workspace.';

/** Takes the team's lock, and gives the actor's rights as they are now: they may have changed since the request began. */
export async function lockedMembershipOf(
  tx: Transaction,
  { workspaceId, userId }: Actor,
): Promise<Membership> {
  await lockTeam(tx, workspaceId);
  if (userId === null) return { role: 'owner', projectIds: null };
  const membership = await membershipOf(tx, workspaceId, userId);
  if (membership === undefined) throw notFound('workspace');
  return membership;
}

/** The same for a change to the team, which is closed to somebody who is limited to projects. */
export async function lockedRoleOf(tx: Transaction, actor: Actor): Promise<Role> {
  const { role, projectIds } = await lockedMembershipOf(tx, actor);
  if (projectIds) throw new ApiError('FORBIDDEN', LIMITED_ACCESS);
  return role;
}

export async function checkIsOwner(tx: Transaction, actor: Actor): Promise<void> {
  const role = await lockedRoleOf(tx, actor);
  if (role !== 'owner')
    throw new ApiError('FORBIDDEN', `Your role here is ${role}, and this needs an owner.`);
}

export function checkMayAssign(own: Role, ...roles: Role[]): void {
  if (roles.every((role) => mayAssign(own, role))) return;
  const needed = roles.includes('owner')
    ? 'Only an owner can add, change or remove an owner.'
    : 'Ask an admin.';
  throw new ApiError('FORBIDDEN', `Your role here is ${own}. ${needed}`);
}
