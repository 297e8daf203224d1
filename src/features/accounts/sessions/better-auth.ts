/**
 * better-auth checks passwords and keeps sessions. None of its HTTP routes is mounted: ours call it, after their
 * own origin check and throttle. Only `sessions.ts` imports this file, on first use, because the library is large.
 */
import { betterAuth } from 'better-auth';
import { createAuthEndpoint, isAPIError } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import * as z from 'zod';
import { notFound } from '../../../contract/errors.ts';
import { DAY } from '../../../platform/clock.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { columnCodec, toAuthAddress } from './column-codec.ts';

export interface Session {
  id: string;
  userId: string;
}

export interface OpenedSession {
  token: string;
  /** Values for Set-Cookie. */
  cookies: string[];
}

export interface Authenticator {
  /** Undefined if the address or the password is wrong. */
  signIn(email: string, password: string): Promise<OpenedSession | undefined>;
  /** Asks for no proof. Only `admit` calls it. */
  openSession(userId: string): Promise<OpenedSession>;
  /** A session in use is extended once a day. */
  readSession(
    cookie: string,
    mayExtend: boolean,
  ): Promise<{ session: Session | undefined; cookies: string[] }>;
  signOut(cookie: string): Promise<string[]>;
}

const IDLE_SESSION_MS = 14 * DAY;
const TIMES = { createdAt: 'created_at', updatedAt: 'updated_at' };

const openSession = createAuthEndpoint(
  '/open-session',
  { method: 'POST', body: z.object({ userId: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const user = await internalAdapter.findUserById(call.body.userId);
    if (!user) throw notFound('account', 'It has just been deleted.');
    const session = await internalAdapter.createSession(user.id);
    await setSessionCookie(call, { session, user }, false);
    return { token: session.token };
  },
);

function isRefusal(error: unknown): boolean {
  return isAPIError(error) && error.statusCode < 500;
}

/** An outage must reach the caller as what it is, and better-auth wraps it. */
function causeOf(error: unknown): unknown {
  return (isAPIError(error) && error.cause) || error;
}

export function createAuthenticator({ db, settings, log }: Services, signer: Signer): Authenticator {
  const { api } = betterAuth({
    baseURL: settings.publicUrl,
    secret: signer.key('dashboard-sessions').toString('hex'),
    // Named, so that no BETTER_AUTH_SECRETS in the environment can replace it.
    secrets: [{ version: 1, value: signer.key('dashboard-sessions').toString('hex') }],
    // As PostgreSQL on both databases: it then hands the codec dates rather than text. Kysely writes the SQL.
    database: { db: db.query.withPlugin(columnCodec), type: 'postgres', transaction: false },
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { modelName: 'users', fields: { ...TIMES, emailVerified: 'email_verified' } },
    account: {
      modelName: 'user_credentials',
      fields: {
        ...TIMES,
        userId: 'user_id',
        providerId: 'provider_id',
        accountId: 'account_id',
        password: 'password_hash',
      },
    },
    session: {
      modelName: 'user_sessions',
      fields: {
        ...TIMES,
        userId: 'user_id',
        expiresAt: 'expires_at',
        ipAddress: 'ip_address',
        userAgent: 'user_agent',
      },
      expiresIn: IDLE_SESSION_MS / 1000,
      updateAge: DAY / 1000,
    },
    advanced: {
      cookiePrefix: 'stowage',
      disableOriginCheck: false,
      ipAddress: { disableIpTracking: true },
      database: { generateId: () => newId(), validateSchema: false },
    },
    plugins: [{ id: 'stowage', endpoints: { openSession } }],
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_level, message) => log.debug(`better-auth: ${message}`) },
  });

  return {
    async signIn(email, password) {
      try {
        const { headers, response } = await api.signInEmail({
          body: { email: toAuthAddress(email), password },
          returnHeaders: true,
        });
        return { token: response.token, cookies: headers.getSetCookie() };
      } catch (error) {
        if (isRefusal(error)) return undefined;
        throw causeOf(error);
      }
    },
    async openSession(userId) {
      const { headers, response } = await api.openSession({ body: { userId }, returnHeaders: true });
      return { token: response.token, cookies: headers.getSetCookie() };
    },
    async readSession(cookie, mayExtend) {
      try {
        const { headers, response } = await api.getSession({
          query: { disableRefresh: !mayExtend },
          headers: new Headers({ cookie }),
          returnHeaders: true,
        });
        return { session: response?.session, cookies: headers.getSetCookie() };
      } catch (error) {
        if (isRefusal(error)) return { session: undefined, cookies: [] };
        throw causeOf(error);
      }
    },
    async signOut(cookie) {
      return (
        await api.signOut({ headers: new Headers({ cookie }), returnHeaders: true })
      ).headers.getSetCookie();
    },
  };
}
