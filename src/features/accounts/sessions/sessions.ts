import type { FastifyReply, FastifyRequest } from 'fastify';
import { TOKEN_PREFIX } from '../../../contract/dashboard/access-tokens.ts';
import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import { bearerToken } from '../../../platform/http/bearer-token.ts';
import { lazy } from '../../../platform/lazy.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { findUser } from '../users/users.ts';
import type { Authenticator } from './better-auth.ts';
import { refuseOtherOrigins } from './same-origin.ts';

export interface UserSession {
  id: string;
  user: User;
}

const COOKIE_NAME = 'stowage.session_token';

const authenticators = new WeakMap<Signer, () => Promise<Authenticator>>();

function authenticatorFor(services: Services, signer: Signer): Promise<Authenticator> {
  const authenticator =
    authenticators.get(signer) ??
    lazy(async () => (await import('./better-auth.ts')).createAuthenticator(services, signer));
  authenticators.set(signer, authenticator);
  return authenticator();
}

async function isBySingleSignOn({ db }: Services, sessionId: string): Promise<boolean> {
  const session = db.query.selectFrom('user_sessions').select('method').where('id', '=', sessionId);
  return (await session.executeTakeFirst())?.method === 'oidc';
}

/**
 * better-auth checks cookies against one secret, so each secret in use has its own instance. A cookie stays with
 * the secret that signed it: if it moved on, so would one that was forged with a leaked secret.
 */
export async function authenticatorOf(services: Services): Promise<Authenticator> {
  const { current, accepted } = services.signer;
  const main = await authenticatorFor(services, current);
  const others = accepted.filter((signer) => signer !== current);
  return {
    ...main,
    async readSession(...asked) {
      for (const signer of others) {
        const found = await (await authenticatorFor(services, signer)).readSession(...asked);
        if (found.session) return found;
      }
      return main.readSession(...asked);
    },
    async signOut(cookie) {
      for (const signer of others) await (await authenticatorFor(services, signer)).signOut(cookie);
      return main.signOut(cookie);
    },
  };
}

/** Who the cookie belongs to, if anyone. Given the reply, it renews the cookie along with the session. */
export async function currentSession(
  services: Services,
  request: FastifyRequest,
  reply?: FastifyReply,
): Promise<UserSession | undefined> {
  const { cookie } = request.headers;
  if (!cookie?.includes(COOKIE_NAME)) return undefined;
  const { session, cookies } = await (await authenticatorOf(services)).readSession(
    cookie,
    reply !== undefined,
  );
  if (session === undefined) return undefined;
  if (services.settings.oidc?.isOnly && !(await isBySingleSignOn(services, session.id))) return undefined;
  if (cookies.length > 0) reply?.header('set-cookie', cookies);
  const user = await findUser(services.db, 'id', session.userId);
  return user && { id: session.id, user };
}

function whyNotSignedIn(request: FastifyRequest): string {
  if (request.headers.authorization === undefined)
    return 'You are not signed in, or your session has ended. Sign in.';
  return bearerToken(request)?.startsWith(TOKEN_PREFIX)
    ? 'An access token works only under /api/v1/workspaces/:workspaceId. Sign in, and send the cookie.'
    : 'An API key does not work on dashboard routes. Sign in and send the cookie, or send an access token to a workspace route.';
}

export async function requireSignIn(
  services: Services,
  request: FastifyRequest,
  reply?: FastifyReply,
): Promise<UserSession> {
  refuseOtherOrigins(services.settings, request);
  const session = await currentSession(services, request, reply);
  if (session !== undefined) return session;
  throw new ApiError('UNAUTHORIZED', whyNotSignedIn(request));
}

/** The checks of every route behind the cookie. Call it in `onRequest`, before the body is read. */
export async function signedInUser(
  services: Services,
  request: FastifyRequest,
  reply?: FastifyReply,
): Promise<User> {
  return (await requireSignIn(services, request, reply)).user;
}
