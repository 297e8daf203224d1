import { tokenLabel } from '../../../contract/dashboard/access-tokens.ts';
import { ApiError } from '../../../contract/errors.ts';
import { MINUTE } from '../../../platform/clock.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { Member } from '../../../platform/http/routes.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { toAccessToken, tokensWithMakers } from './token-queries.ts';

const selectToken = prepared((db, { hash }: { hash: string }) =>
  tokensWithMakers(db).where('secret_hash', '=', hash),
);

function unauthorized(message: string): ApiError {
  return new ApiError('UNAUTHORIZED', message, { headers: { 'www-authenticate': 'Bearer' } });
}

/** What a request with this access token acts as. */
export async function memberByToken(
  { db, clock, log }: Services,
  secret: string,
  address: string,
): Promise<Member> {
  const [row] = await selectToken(db, { hash: sha256Hex(secret) });
  if (row === undefined || (row.maker_id !== null && row.maker_role === null)) {
    throw unauthorized(
      'The access token is wrong, has been revoked, or its maker has left the workspace. Check it, or create another.',
    );
  }
  const now = clock.now();
  const { id, workspaceId, name, status, expiresAt, effectiveRole, effectiveProjectIds } = toAccessToken(
    row,
    now,
  );
  if (status === 'expired') throw unauthorized(`The access token expired at ${expiresAt}. Create another.`);

  if (now - (row.last_used_at ?? 0) > MINUTE) {
    // Not awaited: reads must keep working when the disk is too full to note them.
    const noting = db.query.updateTable('access_tokens').set({ last_used_at: now }).where('id', '=', id);
    noting.execute().catch((err: unknown) => log.debug({ err }, 'Could not note the use of a token'));
  }
  return {
    workspaceId,
    projectIds: effectiveProjectIds,
    role: effectiveRole,
    tokenId: id,
    userId: row.maker_id,
    label: tokenLabel(name),
    email: row.maker_email,
    publicName: row.maker_email ?? (await getWorkspace(db, workspaceId)).name,
    address,
  };
}
