/** Which second factors a person has. Recovery codes stand in for one, and do not count as one. */
import type { Executor, Transaction } from '../../../platform/database/database.ts';

export async function factorsOf(db: Executor, userId: string): Promise<{ totp: boolean; passkey: boolean }> {
  const totp = await db.query
    .selectFrom('user_totp')
    .select('user_id')
    .where('user_id', '=', userId)
    .where('confirmed_at', 'is not', null)
    .executeTakeFirst();
  const passkeys = db.query.selectFrom('user_passkeys').select('id').where('user_id', '=', userId);
  return { totp: totp !== undefined, passkey: (await passkeys.limit(1).executeTakeFirst()) !== undefined };
}

export async function hasSecondFactor(db: Executor, userId: string): Promise<boolean> {
  const { totp, passkey } = await factorsOf(db, userId);
  return totp || passkey;
}

/** Everything but the password and the sessions. */
export async function deleteSignInMethods(tx: Transaction, userId: string): Promise<void> {
  const tables = [
    'user_totp',
    'user_recovery_codes',
    'user_passkeys',
    'user_identities',
    'sign_in_steps',
  ] as const;
  for (const table of tables) await tx.query.deleteFrom(table).where('user_id', '=', userId).execute();
}
