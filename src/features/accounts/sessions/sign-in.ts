import type { FastifyReply } from 'fastify';
import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Services } from '../../../platform/services.ts';
import { recordForUser, recordWrongPassword } from '../users/account-audit.ts';
import { lockUser, passwordHashOf } from '../users/passwords.ts';
import { findUser } from '../users/users.ts';
import { accountKey, knownBrowserCookie, throttled } from './password-throttle.ts';
import { authenticatorOf } from './sessions.ts';

const SIGNED_IN = { action: 'user.signed_in', summary: 'Signed in' };

/** Sets the cookies on `reply`. `justChosen` is for a password that this same request has set: it is no guess. */
export async function signIn(
  services: Services,
  reply: FastifyReply,
  { email, password }: { email: string; password: string },
  { justChosen = false } = {},
): Promise<User> {
  const { db } = services;
  const user = await findUser(db, 'email', email);
  const passwordHash = await passwordHashOf(db, user?.id ?? '');
  const account = accountKey(email, passwordHash);
  const authenticator = await authenticatorOf(services);
  const check = (): ReturnType<typeof authenticator.signIn> => authenticator.signIn(email, password);
  const session = await (justChosen ? check() : throttled(services, reply.request, account, check));

  const isValid = await db.transaction(async (tx) => {
    if (user === undefined) return false;
    await lockUser(tx, user.id);
    // A reset that landed during the check ended every session but this one.
    const isCurrent = session !== undefined && (await passwordHashOf(tx, user.id)) === passwordHash;
    if (session && !isCurrent)
      await tx.query.deleteFrom('user_sessions').where('token', '=', session.token).execute();
    if (isCurrent) await recordForUser(services, tx, user, reply.request.ip, SIGNED_IN);
    else await recordWrongPassword(services, tx, user, reply.request.ip);
    return isCurrent;
  });
  if (!isValid || !session || !user)
    throw new ApiError('UNAUTHORIZED', 'The address or the password is wrong.');
  reply.header('set-cookie', [...session.cookies, knownBrowserCookie(services, account)]);
  return user;
}
