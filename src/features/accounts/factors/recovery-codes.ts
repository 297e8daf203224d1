/** A code has 80 random bits, so its plain digest is safe to keep, and outlasts a change of the instance's secret. */
import { randomInt } from 'node:crypto';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { sha256Hex } from '../../../platform/ids.ts';

const COUNT = 10;
/** Crockford's base 32, which leaves out the letters that pass for digits. */
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

export const RECOVERY_CODE = /^[\da-z]{16}$/;

/** As it was meant, however it was typed or pasted. */
export function tidyCode(typed: string): string {
  const plain = typed.normalize('NFKC').toLowerCase();
  return plain
    .replace(/[\s\p{Pd}\p{Cf}]/gu, '')
    .replace(/o/g, '0')
    .replace(/[il]/g, '1');
}

function newCode(): string {
  const group = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return Array.from({ length: 4 }, group).join('-');
}

const digestOf = (userId: string, code: string): string => sha256Hex(`${userId} ${tidyCode(code)}`);

export async function deleteRecoveryCodes(tx: Transaction, userId: string): Promise<void> {
  await tx.query.deleteFrom('user_recovery_codes').where('user_id', '=', userId).execute();
}

export async function replaceRecoveryCodes(tx: Transaction, userId: string): Promise<string[]> {
  const codes = Array.from({ length: COUNT }, newCode);
  await deleteRecoveryCodes(tx, userId);
  const rows = codes.map((code) => ({ user_id: userId, code_hash: digestOf(userId, code) }));
  await tx.query.insertInto('user_recovery_codes').values(rows).execute();
  return codes;
}

export async function useRecoveryCode(tx: Transaction, userId: string, code: string): Promise<boolean> {
  const used = await tx.query
    .deleteFrom('user_recovery_codes')
    .where('user_id', '=', userId)
    .where('code_hash', '=', digestOf(userId, code))
    .returning('user_id')
    .execute();
  return used.length > 0;
}

export async function recoveryCodesLeft(db: Executor, userId: string): Promise<number> {
  const codes = db.query.selectFrom('user_recovery_codes').select('user_id').where('user_id', '=', userId);
  return (await codes.execute()).length;
}
