/** A workspace may require a second factor. `admit` sees to it that whoever has one has shown it. */
import type { SecondFactorRule } from '../../../contract/dashboard/sign-in.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { lockTeam } from '../team/memberships.ts';
import { hasSecondFactor } from './factors.ts';

const MAX_NAMED = 100;

const selectRule = prepared((db, { workspaceId }: { workspaceId: string }) =>
  db.query.selectFrom('second_factor_rules').select('workspace_id').where('workspace_id', '=', workspaceId),
);

async function isRequired(db: Executor, workspaceId: string): Promise<boolean> {
  return (await selectRule(db, { workspaceId })).length > 0;
}

/** A token stands or falls with its maker, who could otherwise go on working through it. */
export async function checkSecondFactorRule(
  db: Executor,
  { workspaceId, userId, tokenId }: Member,
): Promise<void> {
  if (userId === null || !(await isRequired(db, workspaceId)) || (await hasSecondFactor(db, userId))) return;
  throw new ApiError(
    'FORBIDDEN',
    tokenId
      ? 'This workspace requires a second factor, and the maker of this token has none. It works again once they add one.'
      : 'This workspace requires a second factor. Add an authenticator app or a passkey to your account.',
  );
}

/** The ids of the user's workspaces that stay closed until they add a second factor. */
export async function workspacesClosedTo(db: Executor, userId: string): Promise<string[]> {
  const rules = await db.query
    .selectFrom('memberships')
    .innerJoin('second_factor_rules as rule', 'rule.workspace_id', 'memberships.workspace_id')
    .select('rule.workspace_id')
    .where('user_id', '=', userId)
    .execute();
  return rules.length === 0 || (await hasSecondFactor(db, userId))
    ? []
    : rules.map((rule) => rule.workspace_id);
}

export async function readRule(db: Executor, workspaceId: string): Promise<SecondFactorRule> {
  const members = await db.query
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'memberships.user_id')
    .leftJoin('user_totp', 'user_totp.user_id', 'users.id')
    .leftJoin('user_passkeys', 'user_passkeys.user_id', 'users.id')
    .select('email')
    .where('workspace_id', '=', workspaceId)
    .where('user_totp.confirmed_at', 'is', null)
    .where('user_passkeys.id', 'is', null)
    .orderBy('email')
    .limit(MAX_NAMED)
    .execute();
  return { required: await isRequired(db, workspaceId), membersWithout: members.map(({ email }) => email) };
}

export function setRule(services: Services, member: Member, required: boolean): Promise<SecondFactorRule> {
  const { workspaceId, userId } = member;
  return services.db.transaction(async (tx) => {
    await lockTeam(tx, workspaceId);
    if (required === (await isRequired(tx, workspaceId))) return readRule(tx, workspaceId);
    if (required && !(userId && (await hasSecondFactor(tx, userId))))
      throw new ApiError('INVALID_STATE', 'Add a second factor to your own account first.');
    if (required)
      await tx.query.insertInto('second_factor_rules').values({ workspace_id: workspaceId }).execute();
    else await tx.query.deleteFrom('second_factor_rules').where('workspace_id', '=', workspaceId).execute();
    await recordAudit(services, tx, member, {
      action: 'workspace.second_factor_changed',
      targetId: workspaceId,
      summary: required ? 'Required a second factor' : 'Stopped requiring a second factor',
    });
    return readRule(tx, workspaceId);
  });
}
