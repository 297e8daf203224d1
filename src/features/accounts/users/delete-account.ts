import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { deleteSignInMethods } from '../factors/factors.ts';
import { endMembership } from '../team/members.ts';
import { lockTeam, ownerAddresses, workspacesOf } from '../team/memberships.ts';
import { recordForUser } from './account-audit.ts';
import { deleteSessions, lockUser } from './passwords.ts';
import { findUser, lockUsers } from './users.ts';

/** The last account of all stays too, or the spent set-up link would work again. */
async function checkServerKeepsAdministrator(tx: Transaction, { id, isAdministrator }: User): Promise<void> {
  const successor = await tx.query
    .selectFrom('users')
    .select('id')
    .where('id', '!=', id)
    .$if(isAdministrator, (others) => others.where('is_administrator', '=', 1))
    .limit(1)
    .executeTakeFirst();
  if (successor) return;
  throw new ApiError(
    'INVALID_STATE',
    `You are this server's only ${isAdministrator ? 'administrator' : 'account'}. Its operator can name another administrator with \`stowage accounts administrator\`.`,
  );
}

async function checkWorkspacesKeepOwners(tx: Transaction, userId: string): Promise<void> {
  const orphaned: string[] = [];
  for (const { id, name, role } of await workspacesOf(tx, userId)) {
    await lockTeam(tx, id);
    if (role === 'owner' && (await ownerAddresses(tx, id)).length === 1) orphaned.push(`"${name}"`);
  }
  if (orphaned.length === 0) return;
  throw new ApiError(
    'INVALID_STATE',
    `You are the only owner of ${new Intl.ListFormat('en').format(orphaned)}. Make somebody else an owner, or delete the workspace, first.`,
  );
}

/** What they made belongs to their workspaces and stays, as do the entries in audit logs. */
export function deleteAccount(services: Services, userId: string, address: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    // Teams before users, as when an invitation is accepted.
    for (const { id } of await workspacesOf(tx, userId)) await lockTeam(tx, id);
    await lockUsers(tx);
    await lockUser(tx, userId);
    const user = await findUser(tx, 'id', userId);
    if (user === undefined) return;
    await checkWorkspacesKeepOwners(tx, userId);
    await checkServerKeepsAdministrator(tx, user);

    const event = { action: 'user.deleted', summary: 'Deleted their account' };
    await recordForUser(services, tx, user, address, event);
    for (const { id } of await workspacesOf(tx, userId)) await endMembership(tx, id, userId);
    await deleteSessions(tx, userId);
    await deleteSignInMethods(tx, userId);
    for (const table of ['password_resets', 'user_credentials'] as const)
      await tx.query.deleteFrom(table).where('user_id', '=', userId).execute();
    await tx.query.deleteFrom('users').where('id', '=', userId).execute();
  });
}
