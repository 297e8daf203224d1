/** better-auth's scrypt, loaded on first use. Both are slow on purpose, so call neither in a transaction. */
import type { Executor } from '../../../platform/database/database.ts';

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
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
  return hash !== undefined && (await import('better-auth/crypto')).verifyPassword({ hash, password });
}
