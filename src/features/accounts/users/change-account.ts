import type { FastifyRequest } from 'fastify';
import type { RenameRequest, User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import { checkExpected } from '../../../contract/schemas/expected.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Services } from '../../../platform/services.ts';
import { hashPassword } from '../../../platform/signing/passwords.ts';
import { accountKey, knownBrowserCookie, throttled } from '../sessions/password-throttle.ts';
import type { UserSession } from '../sessions/sessions.ts';
import { recordForUser } from './account-audit.ts';
import {
  deleteSessions,
  isPasswordOf,
  lockUser,
  passwordHashOf,
  refuseIfPasswordsOff,
  storePassword,
} from './passwords.ts';
import { findUser } from './users.ts';

function wrongPassword(): ApiError {
  const message = 'That is not your current password.';
  return new ApiError('UNAUTHORIZED', message, { details: [{ field: 'currentPassword', message }] });
}

/** Gives the cookie by which this browser stays known. */
export async function changePassword(
  services: Services,
  request: FastifyRequest,
  { id: keptSessionId, user }: UserSession,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<string> {
  const { db } = services;
  refuseIfPasswordsOff(services.settings);
  const oldHash = await passwordHashOf(db, user.id);
  const passwordHash = await throttled(
    services,
    request,
    accountKey(user.email, oldHash),
    async () => (await isPasswordOf(db, user.id, currentPassword)) && hashPassword(newPassword),
  );
  if (!passwordHash) throw wrongPassword();
  await db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    if ((await passwordHashOf(tx, user.id)) !== oldHash) throw wrongPassword();
    await storePassword(services, tx, { userId: user.id, passwordHash, keptSessionId });
    await recordForUser(services, tx, user, request.ip, {
      action: 'user.password_changed',
      summary: 'Changed their password',
    });
  });
  return knownBrowserCookie(services, accountKey(user.email, passwordHash));
}

export function endOtherSessions(
  services: Services,
  { id, user }: UserSession,
  address: string,
): Promise<void> {
  return services.db.transaction(async (tx) => {
    await deleteSessions(tx, user.id, id);
    await recordForUser(services, tx, user, address, {
      action: 'user.sessions_ended',
      summary: 'Signed out of their other browsers',
    });
  });
}

export async function renameUser(
  services: Services,
  user: User,
  { name, expected }: RenameRequest,
  address: string,
): Promise<User> {
  await services.db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    const current = (await findUser(tx, 'id', user.id)) ?? user;
    checkExpected(current, expected);
    if (name === current.name) return;
    await tx.query
      .updateTable('users')
      .set({ name, updated_at: services.clock.now() })
      .where('id', '=', user.id)
      .execute();
    await recordForUser(services, tx, user, address, {
      action: 'user.renamed',
      summary: `Changed their name from "${current.name}" to "${name}"`,
    });
  });
  return { ...user, name };
}

/** For the command line alone. */
export async function setAdministrator(
  services: Services,
  user: User,
  isAdministrator: boolean,
): Promise<User> {
  const change = { is_administrator: toFlag(isAdministrator), updated_at: services.clock.now() };
  const summary = `${user.email} ${isAdministrator ? 'now' : 'no longer'} administers the instance`;
  await services.db.transaction(async (tx) => {
    await tx.query.updateTable('users').set(change).where('id', '=', user.id).execute();
    await recordForUser(services, tx, user, null, { action: 'user.administrator_changed', summary });
  });
  return { ...user, isAdministrator };
}
