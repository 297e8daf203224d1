import type { SelectQueryBuilder } from 'kysely';
import type { AccessToken } from '../../../contract/dashboard/access-tokens.ts';
import { lowerRole, type Role } from '../../../contract/roles.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { Json } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { AccessTokenRow } from '../../../platform/database/tables/accounts.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import { narrowerLimit, readLimit } from '../team/project-limits.ts';

/** The maker's columns are null for a token from the command line. */
export type TokenWithMaker = AccessTokenRow & {
  maker_email: string | null;
  maker_role: Role | null;
  maker_project_ids: Json<string[]> | null;
};

export function tokensWithMakers(db: Executor): SelectQueryBuilder<Tables, 'access_tokens', TokenWithMaker> {
  return db.query
    .selectFrom('access_tokens')
    .selectAll()
    .select(({ selectFrom }) => {
      const membership = selectFrom('memberships')
        .whereRef('memberships.workspace_id', '=', 'access_tokens.workspace_id')
        .whereRef('memberships.user_id', '=', 'maker_id');
      return [
        selectFrom('users').select('email').whereRef('users.id', '=', 'maker_id').as('maker_email'),
        membership.select('memberships.role').as('maker_role'),
        membership.select('memberships.project_ids').as('maker_project_ids'),
      ];
    });
}

export function toAccessToken(row: TokenWithMaker, now: number): AccessToken {
  return {
    id: row.id,
    workspaceId: row.workspace_id,
    name: row.name,
    prefix: row.prefix,
    role: row.role,
    effectiveRole: lowerRole(row.role, row.maker_role ?? row.role),
    projectIds: readLimit(row.project_ids),
    effectiveProjectIds: narrowerLimit(readLimit(row.project_ids), readLimit(row.maker_project_ids)),
    createdBy: row.maker_email,
    status: row.expires_at !== null && row.expires_at <= now ? 'expired' : 'active',
    createdAt: isoTime(row.created_at),
    lastUsedAt: isoTime(row.last_used_at),
    expiresAt: isoTime(row.expires_at),
  };
}
