import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { UserRow } from '../../../platform/database/tables/accounts.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';

export interface NewUser {
  email: string;
  /** By default, what comes before the `@`. */
  name?: string;
  /** Null for somebody who comes by single sign-on. */
  passwordHash: string | null;
}

function toUser({ id, email, name, is_administrator }: UserRow): User {
  return { id, email, name, isAdministrator: is_administrator === 1 };
}

/** Oldest first. */
export async function listUsers(db: Executor): Promise<User[]> {
  return (await db.query.selectFrom('users').selectAll().orderBy('id').execute()).map(toUser);
}

export async function findUser(db: Executor, by: 'id' | 'email', value: string): Promise<User | undefined> {
  const row = await db.query.selectFrom('users').selectAll().where(by, '=', value).executeTakeFirst();
  return row && toUser(row);
}

export async function hasUsers(db: Executor): Promise<boolean> {
  return (await db.query.selectFrom('users').select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** Held by whatever makes an account. */
export function lockUsers(tx: Transaction): Promise<void> {
  return tx.lock('users');
}

/** The first account is the instance's administrator. */
export async function insertUser({ clock }: Services, tx: Transaction, wanted: NewUser): Promise<User> {
  const { email, name = email.slice(0, email.indexOf('@')), passwordHash } = wanted;
  await lockUsers(tx);
  if (await findUser(tx, 'email', email)) {
    throw new ApiError('INVALID_STATE', `${email} already has an account. Sign in with it.`);
  }
  const [id, isAdministrator] = [newId(), !(await hasUsers(tx))];
  const times = { created_at: clock.now(), updated_at: clock.now() };
  await tx.query
    .insertInto('users')
    .values({ id, email, name, email_verified: 0, is_administrator: toFlag(isAdministrator), ...times })
    .execute();
  await tx.query
    .insertInto('user_credentials')
    .values({
      id: newId(),
      user_id: id,
      provider_id: 'credential',
      account_id: id,
      password_hash: passwordHash,
      ...times,
    })
    .execute();
  return { id, email, name, isAdministrator };
}
