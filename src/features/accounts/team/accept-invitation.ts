import type { User } from '../../../contract/dashboard/accounts.ts';
import type { InvitationPreview } from '../../../contract/dashboard/team.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { InvitationRow } from '../../../platform/database/tables/accounts.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { hashPassword } from '../../../platform/signing/passwords.ts';
import { recordAudit } from '../../audit/index.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { actorOf } from '../users/account-audit.ts';
import { lockUser } from '../users/passwords.ts';
import { findUser, insertUser } from '../users/users.ts';
import { mayMakeAccount, withoutProof } from './mailed-invitations.ts';
import { insertMembership, lockTeam, membershipOf } from './memberships.ts';
import { readLimit } from './project-limits.ts';

async function openInvitation({ clock }: Services, db: Executor, tokenHash: string): Promise<InvitationRow> {
  const invitations = db.query.selectFrom('invitations').selectAll();
  const row = await invitations.where('token_hash', '=', tokenHash).executeTakeFirst();
  if (row === undefined) {
    throw new ApiError('NOT_FOUND', 'This invitation has been used, replaced or revoked. Ask for a new one.');
  }
  if (row.expires_at <= clock.now())
    throw new ApiError('EXPIRED', 'This invitation has expired. Ask for a new one.');
  return row;
}

export async function previewInvitation(services: Services, token: string): Promise<InvitationPreview> {
  const { db } = services;
  const row = await openInvitation(services, db, sha256Hex(withoutProof(token)));
  const { email, role, workspace_id, project_ids } = row;
  const { name } = await getWorkspace(db, workspace_id);
  return {
    email,
    role,
    isLimited: project_ids !== null,
    workspaceName: name,
    hasAccount:
      !(await mayMakeAccount(services, row, token)) || (await findUser(db, 'email', email)) !== undefined,
  };
}

/** Gives the workspace's id. */
function accept(
  services: Services,
  tokenHash: string,
  address: string,
  userFor: (tx: Transaction, email: string) => Promise<User>,
): Promise<string> {
  return services.db.transaction(async (tx) => {
    await lockTeam(tx, (await openInvitation(services, tx, tokenHash)).workspace_id);
    // Again, now that nobody else can use or revoke it.
    const {
      id,
      workspace_id: workspaceId,
      email,
      role,
      project_ids,
    } = await openInvitation(services, tx, tokenHash);
    const user = await userFor(tx, email);
    await lockUser(tx, user.id);
    if ((await findUser(tx, 'id', user.id)) === undefined)
      throw new ApiError('UNAUTHORIZED', 'Your account has been deleted. Open the invitation again.');
    // A member may have moved to the address since it was invited.
    if (await membershipOf(tx, workspaceId, user.id))
      throw new ApiError('INVALID_STATE', 'You are a member of this workspace already.');
    await tx.query.deleteFrom('invitations').where('id', '=', id).execute();
    await insertMembership(services, tx, {
      workspaceId,
      userId: user.id,
      role,
      projectIds: readLimit(project_ids),
    });
    await recordAudit(services, tx, actorOf(user, workspaceId, address), {
      action: 'member.joined',
      targetId: user.id,
      summary: `Joined as ${role}`,
    });
    return workspaceId;
  });
}

/** The inviter has seen the link too, so it never opens an account that exists: its user must be signed in. */
export function acceptAsUser(
  services: Services,
  token: string,
  user: User | undefined,
  address: string,
): Promise<string> {
  return accept(services, sha256Hex(withoutProof(token)), address, async (_tx, email) => {
    if (user?.email === email) return user;
    throw new ApiError(
      user ? 'FORBIDDEN' : 'UNAUTHORIZED',
      `This invitation is for ${email}. Sign in to that account to accept it.`,
    );
  });
}

export async function acceptAsNewUser(
  services: Services,
  token: string,
  { name, password }: { name?: string; password: string },
  address: string,
): Promise<string> {
  const passwordHash = await hashPassword(password);
  return accept(services, sha256Hex(withoutProof(token)), address, (tx, email) =>
    insertUser(services, tx, { email, name, passwordHash }),
  );
}

/** For an address that a provider vouches for, which stands in for the links. Makes an account with no password. */
export async function acceptAsVerifiedUser(
  services: Services,
  { email, name }: { email: string; name?: string },
  address: string,
): Promise<void> {
  const invitations = await services.db.query
    .selectFrom('invitations')
    .select('token_hash')
    .where('email', '=', email)
    .where('expires_at', '>', services.clock.now())
    .execute();
  for (const { token_hash } of invitations) {
    await accept(
      services,
      token_hash,
      address,
      async (tx) =>
        (await findUser(tx, 'email', email)) ?? insertUser(services, tx, { email, name, passwordHash: null }),
    );
  }
}
