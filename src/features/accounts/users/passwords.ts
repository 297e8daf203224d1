import type { Settings } from '../../../config/settings.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { verifyPassword } from '../../../platform/signing/passwords.ts';

export function refuseIfPasswordsOff({ oidc }: Settings): void {
  if (oidc?.isOnly) {
    throw new ApiError('FORBIDDEN', 'This server has passwords turned off. Use single sign-on.');
  }
}

export async function passwordHashOf(db: Executor, userId: string): Promise<string | undefined> {
  const credentials = db.query
    .selectFrom('user_credentials')
    .select('password_hash')
    .where('user_id', '=', userId);
  return (await credentials.executeTakeFirst())?.password_hash ?? undefined;
}

export async function isPasswordOf(db: Executor, userId: string, password: string): Promise<boolean> {
  const hash = await passwordHashOf(db, userId);
  return hash !== undefined && verifyPassword(password, hash);
}

/** Held by whatever changes a user's password, or relies on it. */
export function lockUser(tx: Transaction, userId: string): Promise<void> {
  return tx.lock(`user:${userId}`);
}

/** Also what they may have begun: sign-ins that wait for a second factor, and a change of address. */
export async function deleteSessions(tx: Transaction, userId: string, keptSessionId = ''): Promise<void> {
  await tx.query.deleteFrom('address_changes').where('user_id', '=', userId).execute();
  await tx.query.deleteFrom('sign_in_steps').where('user_id', '=', userId).execute();
  await tx.query
    .deleteFrom('user_sessions')
    .where('user_id', '=', userId)
    .where('id', '!=', keptSessionId)
    .execute();
}

/** Also ends whatever let somebody in before: reset links, and every session but the one that is kept. */
export async function storePassword(
  { clock }: Services,
  tx: Transaction,
  {
    userId,
    passwordHash,
    keptSessionId,
  }: { userId: string; passwordHash: string | null; keptSessionId?: string },
): Promise<void> {
  await lockUser(tx, userId);
  await tx.query
    .updateTable('user_credentials')
    .set({ password_hash: passwordHash, updated_at: clock.now() })
    .where('user_id', '=', userId)
    .execute();
  await tx.query.deleteFrom('password_resets').where('user_id', '=', userId).execute();
  await deleteSessions(tx, userId, keptSessionId);
}
