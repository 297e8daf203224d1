/**
 * An inviter sees the invitation's link. Where any stranger can become an inviter, that link must neither make an
 * account under somebody else's address nor tell whether one exists. So the mailed copy carries a proof of its own.
 */
import type { InvitationRow } from '../../../platform/database/tables/accounts.ts';
import type { Services } from '../../../platform/services.ts';
import { isSignUpOpen } from '../users/sign-ups.ts';
import { findUser } from '../users/users.ts';

const PURPOSE = 'mailed-invitation';

export function mailedToken({ settings, signer }: Services, token: string): string {
  return isSignUpOpen(settings) ? `${token}.${signer.sign(PURPOSE, token)}` : token;
}

export function withoutProof(token: string): string {
  return token.split('.', 1)[0] ?? '';
}

export async function mayMakeAccount(
  { settings, signer, db }: Services,
  { inviter_id }: InvitationRow,
  token: string,
): Promise<boolean> {
  if (!isSignUpOpen(settings) || inviter_id === null) return true;
  if (signer.verify(PURPOSE, withoutProof(token), token.split('.')[1] ?? '')) return true;
  return (await findUser(db, 'id', inviter_id))?.isAdministrator === true;
}
