import type { RoleChange, TeamMember } from '../../../contract/dashboard/team.ts';
import { mayAssign } from '../../../contract/dashboard/team-roles.ts';
import { ApiError, notFound } from '../../../contract/errors.ts';
import { ROLES } from '../../../contract/roles.ts';
import { isSameValue } from '../../../contract/same-value.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { checkExpected } from '../../../contract/schemas/expected.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { type Membership, ownerAddresses } from './memberships.ts';
import { checkedLimit, describeLimit, readLimit, storedLimit } from './project-limits.ts';
import { checkMayAssign, lockedMembershipOf, lockedRoleOf } from './team-rules.ts';

async function selectMembers(
  db: Executor,
  workspaceId: string,
  [operator, userId]: ['=' | '>', string],
  limit: number,
): Promise<TeamMember[]> {
  const rows = await db.query
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email', 'name', 'role', 'project_ids', 'memberships.created_at'])
    .where('workspace_id', '=', workspaceId)
    .where('user_id', operator, userId)
    .orderBy('user_id')
    .limit(limit)
    .execute();
  return rows.map(({ created_at, project_ids, ...member }) => ({
    ...member,
    projectIds: readLimit(project_ids),
    joinedAt: isoTime(created_at),
  }));
}

/** Oldest account first. */
export async function listMembers(
  db: Executor,
  workspaceId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<TeamMember>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const members = await selectMembers(db, workspaceId, ['>', afterId], limit + 1);
  return toPage(
    members,
    limit,
    ({ id }) => [id],
    (member) => member,
  );
}

async function getMember(db: Executor, workspaceId: string, userId: string): Promise<TeamMember> {
  const [member] = await selectMembers(db, workspaceId, ['=', userId], 1);
  if (member === undefined) throw notFound('member');
  return member;
}

/** Under the team's lock. No rights remove the member. */
async function setRights(
  tx: Transaction,
  workspaceId: string,
  member: TeamMember,
  rights?: Membership,
): Promise<void> {
  if (member.role === 'owner' && (await ownerAddresses(tx, workspaceId)).length === 1) {
    throw new ApiError(
      'INVALID_STATE',
      `${member.email} is the only owner. Make somebody else an owner first.`,
    );
  }
  const key = { workspace_id: workspaceId, user_id: member.id };
  if (rights)
    await tx.query
      .updateTable('memberships')
      .set({ role: rights.role, project_ids: storedLimit(rights.projectIds) })
      .where((where) => where.and(key))
      .execute();
  else {
    await tx.query
      .deleteFrom('memberships')
      .where((where) => where.and(key))
      .execute();
    // Or they would work again if their maker came back.
    await tx.query
      .deleteFrom('access_tokens')
      .where((where) => where.and({ workspace_id: workspaceId, maker_id: member.id }))
      .execute();
  }

  // They have seen the links of their invitations, and could come back through one.
  const beyondThem = ROLES.filter((invited) => rights?.projectIds || !mayAssign(rights?.role, invited));
  if (beyondThem.length === 0) return;
  await tx.query
    .deleteFrom('invitations')
    .where('workspace_id', '=', workspaceId)
    .where('inviter_id', '=', member.id)
    .where('role', 'in', beyondThem)
    .execute();
}

/** Under the team's lock. */
export async function endMembership(tx: Transaction, workspaceId: string, userId: string): Promise<void> {
  await setRights(tx, workspaceId, await getMember(tx, workspaceId, userId));
}

export function changeRole(
  services: Services,
  actor: Actor,
  userId: string,
  change: RoleChange,
): Promise<TeamMember> {
  return services.db.transaction(async (tx) => {
    const own = await lockedRoleOf(tx, actor);
    const member = await getMember(tx, actor.workspaceId, userId);
    const { role = member.role, projectIds: wanted = role === 'owner' ? null : member.projectIds } = change;
    checkMayAssign(own, member.role, role);
    checkExpected(member, change.expected);
    const projectIds = await checkedLimit(tx, actor, { role, projectIds: wanted }, member.projectIds);
    const keepsProjects = isSameValue(member.projectIds, projectIds);
    if (member.role === role && keepsProjects) return member;
    await setRights(tx, actor.workspaceId, member, { role, projectIds });
    if (member.role !== role) {
      const summary = `Changed the role of ${member.email} from ${member.role} to ${role}`;
      await recordAudit(services, tx, actor, { action: 'member.role_changed', targetId: userId, summary });
    }
    if (!keepsProjects) {
      const summary = `Changed the projects of ${member.email}, who now has ${describeLimit(projectIds)}`;
      await recordAudit(services, tx, actor, {
        action: 'member.projects_changed',
        targetId: userId,
        summary,
      });
    }
    return { ...member, role, projectIds };
  });
}

export function removeMember(services: Services, actor: Actor, userId: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const own = await lockedRoleOf(tx, actor);
    const member = await getMember(tx, actor.workspaceId, userId);
    checkMayAssign(own, member.role);
    await setRights(tx, actor.workspaceId, member);
    await recordAudit(services, tx, actor, {
      action: 'member.removed',
      targetId: userId,
      summary: `Removed ${member.email}`,
    });
  });
}

export function leaveWorkspace(services: Services, actor: Actor & { userId: string }): Promise<void> {
  return services.db.transaction(async (tx) => {
    await lockedMembershipOf(tx, actor);
    await endMembership(tx, actor.workspaceId, actor.userId);
    await recordAudit(services, tx, actor, {
      action: 'member.left',
      targetId: actor.userId,
      summary: 'Left the workspace',
    });
  });
}
