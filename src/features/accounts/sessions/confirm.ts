import type { FastifyRequest } from 'fastify';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { MINUTE, systemClock } from '../../../platform/clock.ts';
import type { Services } from '../../../platform/services.ts';
import { isPasswordOf, passwordHashOf } from '../users/passwords.ts';
import { accountKey, throttled } from './password-throttle.ts';
import { requireSignIn, type UserSession } from './sessions.ts';

const FRESH_MS = 10 * MINUTE;

/** Undefined for somebody who has no password, and for everybody while passwords are off. */
export async function usablePasswordHash(
  { db, settings }: Services,
  userId: string,
): Promise<string | undefined> {
  return settings.oidc?.isOnly ? undefined : passwordHashOf(db, userId);
}

/** Before a change that a stolen cookie must not be enough for: the password, or else a sign-in a moment ago. */
export async function confirmIdentity(
  services: Services,
  request: FastifyRequest,
  { id, user }: UserSession,
  password: string | undefined,
): Promise<void> {
  const { db } = services;
  const hash = await usablePasswordHash(services, user.id);
  if (hash === undefined) {
    const sessions = db.query.selectFrom('user_sessions').select('created_at');
    const session = await sessions.where('id', '=', id).executeTakeFirst();
    // better-auth dates sessions by the wall clock.
    if (session && session.created_at > systemClock.now() - FRESH_MS) return;
    throw new ApiError(
      'FORBIDDEN',
      'To confirm that it is you, sign in again and do this within ten minutes.',
    );
  }
  if (!password) throw invalid('password', 'Give your password, to confirm that it is you.');
  const check = (): Promise<boolean> => isPasswordOf(db, user.id, password);
  if (await throttled(services, request, accountKey(user.email, hash), check)) return;
  const message = 'That is not your password.';
  throw new ApiError('UNAUTHORIZED', message, { details: [{ field: 'password', message }] });
}

/** The same on a workspace route, which has a member and no session. */
export async function confirmSignedIn(
  services: Services,
  request: FastifyRequest,
  password: string | undefined,
): Promise<void> {
  await confirmIdentity(services, request, await requireSignIn(services, request), password);
}
