/** Codes from an authenticator app (RFC 6238): six digits, for 30 seconds each. */
import { randomBytes } from 'node:crypto';
import { createOTP } from '@better-auth/utils/otp';
import type { User } from '../../../contract/dashboard/accounts.ts';
import type { AddedFactor } from '../../../contract/dashboard/sign-in.ts';
import { ApiError, invalid, notFound } from '../../../contract/errors.ts';
import { SECOND } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SealedColumn } from '../../../platform/keys/sealed-columns.ts';
import type { Services } from '../../../platform/services.ts';
import { isSameSecret } from '../../../platform/signing/signer.ts';
import { lockUser } from '../users/passwords.ts';
import { addFactor, type Caller, removeFactor } from './change-factors.ts';
import { factorsOf } from './factors.ts';
import { tidyCode } from './recovery-codes.ts';

const PURPOSE = 'totp-secrets';
export const SEALED_TOTP: SealedColumn = {
  table: 'user_totp',
  column: 'sealed_secret',
  owner: 'user_id',
  purpose: PURPOSE,
};
const PERIOD_MS = 30 * SECOND;

export const TOTP_CODE = /^\d{6}$/;
export const WRONG_TOTP =
  'That code is wrong, or has been used. Give the next one that the app shows, and check the clock of its device.';

/** Marks a code as used, and says whether it was still good. */
type UseCode = (tx: Transaction) => Promise<boolean>;

/** Undefined for a wrong code. One period either way is allowed for a slow hand or a wrong clock. */
export async function matchTotp(
  { db, signer, clock }: Services,
  userId: string,
  code: string,
  { isConfirmed }: { isConfirmed: boolean },
): Promise<UseCode | undefined> {
  const row = await db.query
    .selectFrom('user_totp')
    .selectAll()
    .where('user_id', '=', userId)
    .executeTakeFirst();
  if (row === undefined || isConfirmed !== (row.confirmed_at !== null)) return undefined;
  const { hotp } = createOTP(signer.unseal(PURPOSE, userId, row.sealed_secret));
  const now = Math.floor(clock.now() / PERIOD_MS);
  for (const step of [now + 1, now, now - 1]) {
    if (!isSameSecret(await hotp(step), code)) continue;
    return async (tx) => {
      const used = await tx.query
        .updateTable('user_totp')
        .set({ last_step: step, confirmed_at: row.confirmed_at ?? clock.now() })
        .where('user_id', '=', userId)
        .where('last_step', '<', step)
        // Not an app that has taken its place meanwhile.
        .where(isConfirmed ? 'confirmed_at' : 'sealed_secret', '=', row.confirmed_at ?? row.sealed_secret)
        .returning('user_id')
        .execute();
      return used.length > 0;
    };
  }
  return undefined;
}

/** Gives the `otpauth:` URI for the app. Nothing is asked of the user until they confirm it. */
export async function beginTotp({ db, signer, settings }: Services, user: User): Promise<string> {
  const secret = randomBytes(15).toString('base64url');
  await db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    if ((await factorsOf(tx, user.id)).totp)
      throw new ApiError('INVALID_STATE', 'You have an authenticator app already. Remove it first.');
    await tx.query.deleteFrom('user_totp').where('user_id', '=', user.id).execute();
    const sealed = signer.seal(PURPOSE, user.id, secret);
    const row = { user_id: user.id, sealed_secret: sealed, last_step: 0, confirmed_at: null };
    await tx.query.insertInto('user_totp').values(row).execute();
  });
  const account = `${user.email} (${new URL(settings.publicUrl).hostname.replaceAll(':', '.')})`;
  return createOTP(secret).url('Stowage', account);
}

export async function confirmTotp(services: Services, caller: Caller, typed: string): Promise<AddedFactor> {
  if ((await factorsOf(services.db, caller.user.id)).totp)
    throw new ApiError('INVALID_STATE', 'Your authenticator app is set up already.');
  const use = await matchTotp(services, caller.user.id, tidyCode(typed), { isConfirmed: false });
  return addFactor(services, caller, 'an authenticator app', async (tx) => {
    if (!(await use?.(tx))) throw invalid('code', WRONG_TOTP);
  });
}

export function removeTotp(services: Services, caller: Caller): Promise<void> {
  return removeFactor(services, caller, async (tx) => {
    if (!(await factorsOf(tx, caller.user.id)).totp) throw notFound('authenticator app', 'You have none.');
    await tx.query.deleteFrom('user_totp').where('user_id', '=', caller.user.id).execute();
    return 'their authenticator app';
  });
}
