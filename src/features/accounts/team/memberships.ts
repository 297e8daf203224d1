import type { Me } from '../../../contract/dashboard/accounts.ts';
import type { Role } from '../../../contract/roles.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { suspensionOf, workspacePlans } from '../../workspaces/index.ts';
import { type ProjectLimit, readLimit, storedLimit } from './project-limits.ts';

export interface Membership {
  role: Role;
  projectIds: ProjectLimit;
}

/** Held by whatever changes who is in a workspace, or invited to it. */
export function lockTeam(tx: Transaction, workspaceId: string): Promise<void> {
  return tx.lock(`team:${workspaceId}`);
}

export async function insertMembership(
  { clock }: Services,
  tx: Transaction,
  {
    workspaceId,
    userId,
    role,
    projectIds,
  }: { workspaceId: string; userId: string; role: Role; projectIds?: ProjectLimit },
): Promise<void> {
  const row = {
    workspace_id: workspaceId,
    user_id: userId,
    role,
    project_ids: storedLimit(projectIds ?? null),
    created_at: clock.now(),
  };
  await tx.query.insertInto('memberships').values(row).execute();
}

export async function membershipOf(
  db: Executor,
  workspaceId: string,
  userId: string,
): Promise<Membership | undefined> {
  const row = await db.query
    .selectFrom('memberships')
    .select(['role', 'project_ids'])
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .executeTakeFirst();
  return row && { role: row.role, projectIds: readLimit(row.project_ids) };
}

/** Oldest first. */
export async function workspacesOf(db: Executor, userId: string): Promise<Me['workspaces']> {
  const rows = await db.query
    .selectFrom('memberships')
    .innerJoin(workspacePlans(db).as('workspace'), 'workspace.id', 'workspace_id')
    .select(['id', 'name', 'role', 'plan', 'plan_label', 'project_ids', 'suspended_at', 'suspension_reason'])
    .where('user_id', '=', userId)
    .orderBy('workspace_id')
    .execute();
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    role: row.role,
    projectIds: readLimit(row.project_ids),
    plan: row.plan,
    planLabel: row.plan_label,
    suspension: suspensionOf(row),
  }));
}

/** Empty for a workspace that was made without an account. */
export async function ownerAddresses(db: Executor, workspaceId: string): Promise<string[]> {
  const owners = await db.query
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select('email')
    .where('workspace_id', '=', workspaceId)
    .where('role', '=', 'owner')
    .orderBy('user_id')
    .execute();
  return owners.map(({ email }) => email);
}

/** Undefined once they have left the workspace, or may no longer see the project. */
export async function memberAddress(
  db: Executor,
  { workspace_id: workspaceId, project_id: projectId }: { workspace_id: string; project_id: string },
  userId: string,
): Promise<string | undefined> {
  const member = await db.query
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['email', 'project_ids'])
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .executeTakeFirst();
  return member && (readLimit(member.project_ids)?.includes(projectId) ?? true) ? member.email : undefined;
}

/** Shuts everybody out of a workspace that is being deleted. Their accounts stay. */
export async function disbandTeam(tx: Transaction, workspaceId: string): Promise<void> {
  await lockTeam(tx, workspaceId);
  for (const table of ['memberships', 'invitations', 'access_tokens', 'second_factor_rules'] as const)
    await tx.query.deleteFrom(table).where('workspace_id', '=', workspaceId).execute();
}
