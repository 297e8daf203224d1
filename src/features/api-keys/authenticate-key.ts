import type { FastifyReply, FastifyRequest } from 'fastify';
import { TOKEN_PREFIX } from '../../contract/dashboard/access-tokens.ts';
import { ApiError } from '../../contract/errors.ts';
import { isoTime, MINUTE } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import { prepared } from '../../platform/database/prepared.ts';
import { bearerToken } from '../../platform/http/bearer-token.ts';
import type { KeyCaller } from '../../platform/http/routes.ts';
import { sha256Hex } from '../../platform/ids.ts';
import { LocalWindows } from '../../platform/rate-limits/local-window.ts';
import { rateLimitHeaders } from '../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../platform/services.ts';
import { limitsOf, workspacePlans, workspaceSuspended } from '../workspaces/index.ts';

const selectKey = prepared((db, { hash }: { hash: string }) =>
  db.query
    .selectFrom('api_keys')
    .innerJoin(workspacePlans(db).as('workspace'), 'workspace.id', 'api_keys.workspace_id')
    .select([
      'api_keys.id',
      'api_keys.name',
      'workspace_id',
      'permissions',
      'project_ids',
      'last_used_at',
      'api_keys.expires_at',
      'plan_limits',
      'limit_overrides',
      'suspended_at',
    ])
    .where('secret_hash', '=', hash)
    .where('revoked_at', 'is', null),
);

function unauthorized(message: string): ApiError {
  return new ApiError('UNAUTHORIZED', message, { headers: { 'www-authenticate': 'Bearer' } });
}

async function findCaller({ db, clock, log }: Services, secret: string | undefined): Promise<KeyCaller> {
  if (secret === undefined)
    throw unauthorized('Send an API key in the header "Authorization: Bearer stw_…".');
  if (secret.startsWith(TOKEN_PREFIX))
    throw unauthorized('An access token works only on workspace routes. This one needs an API key, "stw_…".');
  const [key] = await selectKey(db, { hash: sha256Hex(secret) });
  if (key === undefined)
    throw unauthorized('The API key is wrong or has been revoked. Check it, or create another.');

  const now = clock.now();
  if (key.expires_at !== null && key.expires_at <= now)
    throw unauthorized(`The API key expired at ${isoTime(key.expires_at)}. Create another.`);
  if (key.suspended_at !== null) throw workspaceSuspended();
  if (now - (key.last_used_at ?? 0) > MINUTE) {
    // Not awaited: reads must keep working when the disk is too full to note them.
    const noting = db.query
      .updateTable('api_keys')
      .set({ last_used_at: now })
      .where('id', '=', key.id)
      .execute();
    noting.catch((err: unknown) => log.debug({ err }, 'Could not note the use of a key'));
  }
  return {
    apiKeyId: key.id,
    name: key.name,
    workspaceId: key.workspace_id,
    projectIds: key.project_ids && fromJson(key.project_ids),
    permissions: fromJson(key.permissions),
    limits: limitsOf(key),
  };
}

/** The `onRequest` hook of the key routes: who is calling, whether they may, and the limit on reads. */
export function keyAuthentication(
  services: Services,
): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  const reads = new LocalWindows();
  return async (request, reply) => {
    const caller = await findCaller(services, bearerToken(request));
    // Before any refusal, so that the request log says who was refused.
    request.apiKey = caller;
    const accepted = request.routeOptions.config.keyPermissions;
    if (!accepted?.some((permission) => caller.permissions.includes(permission))) {
      throw new ApiError(
        'FORBIDDEN',
        `This API key lacks the permission ${accepted?.[0]}. Use a key that has it.`,
      );
    }

    const limit = caller.limits.readsPerMinute;
    if (limit === null || (request.method !== 'GET' && request.method !== 'HEAD')) return;
    const rateStatus = reads.take(
      { policy: 'reads', limit, windowMs: MINUTE },
      {
        subject: caller.apiKeyId,
        now: services.clock.now(),
        cause: `This API key may make ${limit} reads a minute.`,
      },
    );
    reply.headers(rateLimitHeaders(rateStatus));
  };
}
