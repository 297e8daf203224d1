import { randomBytes } from 'node:crypto';
import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import {
  type AccessToken,
  type CreatedAccessToken,
  type NewAccessToken,
  TOKEN_PREFIX,
} from '../../../contract/dashboard/access-tokens.ts';
import { ApiError, invalid, notFound } from '../../../contract/errors.ts';
import { lowerRole, type Role, roleCan } from '../../../contract/roles.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { AccessTokenRow } from '../../../platform/database/tables/accounts.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { lockedMembershipOf } from '../team/team-rules.ts';
import { toAccessToken, tokensWithMakers } from './token-queries.ts';

const SHOWN_CHARACTERS = 11;
/** For each maker, so that nobody can use up another's. */
const MAX_TOKENS = 200;

/** The command line has no role, and may do everything. */
type Caller = Actor & { role?: Role };

/** Admins of the whole workspace manage every token. Other people manage their own, and other tokens only themselves. */
function isManagedBy(
  where: ExpressionBuilder<Tables, 'access_tokens'>,
  { workspaceId, role = 'owner', tokenId, userId, projectIds }: Caller,
): Expression<SqlBool> {
  const inWorkspace = where('workspace_id', '=', workspaceId);
  if (roleCan(role, 'key:manage') && !projectIds) return inWorkspace;
  return tokenId ? inWorkspace.and('id', '=', tokenId) : inWorkspace.and('maker_id', '=', userId);
}

async function checkRoomForToken(tx: Transaction, { workspaceId, userId }: Actor): Promise<void> {
  const made = await tx.query
    .selectFrom('access_tokens')
    .select('id')
    .where('workspace_id', '=', workspaceId)
    .where('maker_id', userId === null ? 'is' : '=', userId)
    .execute();
  if (made.length < MAX_TOKENS) return;
  throw new ApiError('INVALID_STATE', `You may have at most ${MAX_TOKENS} access tokens. Revoke one first.`);
}

export function createAccessToken(
  services: Services,
  actor: Actor,
  { name, role, projectIds, expiresAt }: NewAccessToken,
): Promise<CreatedAccessToken> {
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const { role: own } = await lockedMembershipOf(tx, actor);
    if (lowerRole(own, role) !== role)
      throw new ApiError('FORBIDDEN', `Your role here is ${own}, and a token cannot have a higher one.`);
    if (expiresAt && Date.parse(expiresAt) <= now) throw invalid('expiresAt', 'Choose a time in the future.');
    for (const projectId of projectIds ?? []) await getProject(tx, actor, projectId);
    await checkRoomForToken(tx, actor);

    // It ends with its workspace's id, so that a client needs no second setting to find its routes.
    const token = `${TOKEN_PREFIX}${randomBytes(24).toString('hex')}_${actor.workspaceId.replaceAll('-', '')}`;
    const row: AccessTokenRow = {
      id: newId(),
      workspace_id: actor.workspaceId,
      maker_id: actor.userId,
      name,
      prefix: token.slice(0, SHOWN_CHARACTERS),
      secret_hash: sha256Hex(token),
      role,
      project_ids: projectIds ? toJson([...new Set(projectIds)]) : null,
      created_at: now,
      last_used_at: null,
      expires_at: expiresAt ? Date.parse(expiresAt) : null,
    };
    await tx.query.insertInto('access_tokens').values(row).execute();
    const summary = `Created the access token "${name}" with the role ${role}`;
    await recordAudit(services, tx, actor, { action: 'access_token.created', targetId: row.id, summary });
    const created = await tokensWithMakers(tx).where('id', '=', row.id).executeTakeFirstOrThrow();
    return { accessToken: toAccessToken(created, now), token };
  });
}

export function revokeAccessToken(services: Services, caller: Caller, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const revoked = await tx.query
      .deleteFrom('access_tokens')
      .where('id', '=', id)
      .where((where) => isManagedBy(where, caller))
      .returning('name')
      .executeTakeFirst();
    if (revoked === undefined) throw notFound('access token');
    const summary = `Revoked the access token "${revoked.name}"`;
    await recordAudit(services, tx, caller, { action: 'access_token.revoked', targetId: id, summary });
  });
}

/** Oldest first. */
export async function listAccessTokens(
  { db, clock }: Services,
  caller: Caller,
  { limit, cursor }: PageQuery,
): Promise<Page<AccessToken>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const rows = await tokensWithMakers(db)
    .where((where) => isManagedBy(where, caller))
    .where('id', '>', afterId)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows,
    limit,
    (row) => [row.id],
    (row) => toAccessToken(row, clock.now()),
  );
}
