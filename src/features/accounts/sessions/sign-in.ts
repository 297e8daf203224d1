import type { FastifyReply } from 'fastify';
import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Services } from '../../../platform/services.ts';
import { recordWrongPassword } from '../users/account-audit.ts';
import { passwordHashOf, refuseIfPasswordsOff } from '../users/passwords.ts';
import { findUser } from '../users/users.ts';
import { admit } from './admit.ts';
import { accountKey, knownBrowserCookie, throttled } from './password-throttle.ts';
import { authenticatorOf } from './sessions.ts';

function secondFactorOwed(): ApiError {
  const message =
    'The password is accepted, and this account has a second factor. Send its code to /api/v1/auth/second-factor with the cookie of this reply. Scripts use an access token instead.';
  return new ApiError('UNAUTHORIZED', message, { details: [{ field: 'secondFactor', message }] });
}

/**
 * Sets the cookies on `reply`, and throws unless the password is enough.
 * `justChosen` is for a password that this same request has set: it is no guess.
 */
export async function signIn(
  services: Services,
  reply: FastifyReply,
  { email, password }: { email: string; password: string },
  { justChosen = false } = {},
): Promise<User> {
  const { db } = services;
  refuseIfPasswordsOff(services.settings);
  const user = await findUser(db, 'email', email);
  const passwordHash = await passwordHashOf(db, user?.id ?? '');
  const account = accountKey(email, passwordHash);
  const authenticator = await authenticatorOf(services);
  const check = (): ReturnType<typeof authenticator.signIn> => authenticator.signIn(email, password);
  const session = await (justChosen ? check() : throttled(services, reply.request, account, check));

  const admission =
    user &&
    session &&
    (await admit(services, reply, user, {
      method: 'password',
      opened: session,
      holds: async (tx) => (await passwordHashOf(tx, user.id)) === passwordHash,
    }));
  if (!user || !admission || admission === 'refused') {
    await db.transaction(async (tx) => user && recordWrongPassword(services, tx, user, reply.request.ip));
    throw new ApiError('UNAUTHORIZED', 'The address or the password is wrong.');
  }
  if (admission === 'second-factor-owed') throw secondFactorOwed();
  reply.header('set-cookie', knownBrowserCookie(services, account));
  return user;
}
