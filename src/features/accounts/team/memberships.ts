import type { Me } from '../../../contract/dashboard/accounts.ts';
import type { Role } from '../../../contract/roles.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { workspacePlans } from '../../workspaces/index.ts';

/** Held by whatever changes who is in a workspace, or invited to it. */
export function lockTeam(tx: Transaction, workspaceId: string): Promise<void> {
  return tx.lock(`team:${workspaceId}`);
}

export async function insertMembership(
  { clock }: Services,
  tx: Transaction,
  { workspaceId, userId, role }: { workspaceId: string; userId: string; role: Role },
): Promise<void> {
  const row = { workspace_id: workspaceId, user_id: userId, role, created_at: clock.now() };
  await tx.query.insertInto('memberships').values(row).execute();
}

export async function roleIn(db: Executor, workspaceId: string, userId: string): Promise<Role | undefined> {
  const row = await db.query
    .selectFrom('memberships')
    .select('role')
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .executeTakeFirst();
  return row?.role;
}

/** Oldest first. */
export function workspacesOf(db: Executor, userId: string): Promise<Me['workspaces']> {
  return db.query
    .selectFrom('memberships')
    .innerJoin(workspacePlans(db).as('workspace'), 'workspace.id', 'workspace_id')
    .select(['id', 'name', 'role', 'plan'])
    .where('user_id', '=', userId)
    .orderBy('workspace_id')
    .execute();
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

/** Undefined once they have left the workspace. */
export async function memberAddress(
  db: Executor,
  workspaceId: string,
  userId: string,
): Promise<string | undefined> {
  const member = await db.query
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select('email')
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .executeTakeFirst();
  return member?.email;
}
