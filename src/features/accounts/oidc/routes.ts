import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import type { OidcProblem } from '../../../contract/dashboard/sign-in.ts';
import { ApiError } from '../../../contract/errors.ts';
import { parseUrl } from '../../../contract/origins.ts';
import { errorMessage } from '../../../platform/failures.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { lazy } from '../../../platform/lazy.ts';
import type { Services } from '../../../platform/services.ts';
import { newLinkToken } from '../link-tokens.ts';
import { admit } from '../sessions/admit.ts';
import { setStepCookie, stepCookie } from '../sessions/steps.ts';
import { linkedUser, userOf } from './identities.ts';
import type { Identity } from './provider.ts';

/** It must fit in a cookie. */
const MAX_PATH_LENGTH = 2000;

/** Under `/api/v1/auth`. A browser navigates to both, so they answer with redirects. */
export function oidcRoutes(routes: Routes, services: Services): void {
  const { oidc, publicUrl } = services.settings;
  const provider = lazy(async () =>
    (await import('./provider.ts')).discover(settingsOrRefusal(), `${publicUrl}/api/v1/auth/oidc/callback`),
  );

  function settingsOrRefusal(): NonNullable<typeof oidc> {
    if (oidc) return oidc;
    throw new ApiError(
      'NOT_FOUND',
      'This server has no single sign-on. Its operator can set STOWAGE_OIDC_ISSUER.',
    );
  }

  /** Where to go afterwards, which is never another site. */
  function ownPath(wanted: string): string {
    const url = parseUrl(wanted, publicUrl);
    const path = url?.origin === publicUrl ? url.pathname + url.search : '/';
    return path.length > MAX_PATH_LENGTH ? '/' : path;
  }

  function backToSignIn(reply: FastifyReply, problem: OidcProblem, redirect: string): FastifyReply {
    return reply.redirect(`${publicUrl}/sign-in?${new URLSearchParams({ problem, redirect })}`);
  }

  function problemOf({ log }: FastifyRequest, failure: unknown): OidcProblem {
    const { error, cause } = failure as { error?: unknown; cause?: unknown };
    const detail = typeof error === 'string' ? error.slice(0, 100) : cause instanceof Error && cause.message;
    log.warn(`Single sign-on failed: ${errorMessage(failure)}${detail ? ` (${detail})` : ''}`);
    return error === 'access_denied' ? 'denied' : 'unavailable';
  }

  routes.addHook('onRequest', async (_request, reply) => {
    settingsOrRefusal();
    reply.header('cache-control', 'no-store');
  });

  routes.get(
    '/oidc/start',
    { schema: { querystring: z.object({ redirect: z.string().default('/') }) } },
    async (request, reply) => {
      const path = ownPath(request.query.redirect);
      const { token } = newLinkToken();
      try {
        const url = await (await provider()).signInUrl(token);
        setStepCookie(services, reply, 'stowage.oidc', `${token}.${Buffer.from(path).toString('base64url')}`);
        return reply.redirect(url);
      } catch (error) {
        return backToSignIn(reply, problemOf(request, error), path);
      }
    },
  );

  routes.get('/oidc/callback', async (request, reply) => {
    const [secret, encodedPath = ''] = stepCookie(request, 'stowage.oidc').split('.');
    const path = ownPath(Buffer.from(encodedPath, 'base64url').toString());
    if (!secret) return backToSignIn(reply, 'interrupted', path);
    setStepCookie(services, reply, 'stowage.oidc', '');

    let identity: Identity;
    try {
      identity = await (await provider()).identify(secret, new URL(request.url, publicUrl).search);
    } catch (error) {
      return backToSignIn(reply, problemOf(request, error), path);
    }
    const user = await userOf(services, identity, request.ip);
    if (typeof user === 'string') return backToSignIn(reply, user, path);

    const admission = await admit(services, reply, user, {
      method: 'oidc',
      holds: async (tx) => (await linkedUser(tx, identity))?.id === user.id,
    });
    if (admission === 'refused') return backToSignIn(reply, 'interrupted', path);
    const next =
      admission === 'admitted' ? path : `/second-factor?${new URLSearchParams({ redirect: path })}`;
    return reply.redirect(publicUrl + next);
  });
}
