/**
 * A new address takes the password, and then the mailed link opened in the same account. The link alone is not
 * enough, so a mistyped address hands the account to nobody.
 */
import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { DAY, HOUR } from '../../../platform/clock.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { errorMessage } from '../../../platform/failures.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import { composeMail, type MailContent } from '../../../platform/mailer/compose-mail.ts';
import { takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { newLinkToken } from '../link-tokens.ts';
import type { UserSession } from '../sessions/sessions.ts';
import { recordForUser } from './account-audit.ts';
import { deleteSessions, lockUser } from './passwords.ts';
import { findUser, lockUsers } from './users.ts';

const LINK_LIFE_MS = DAY;
const PER_ACCOUNT = { policy: 'address-change', limit: 5, windowMs: HOUR };

/** A failure stops nothing: a mailbox that is gone is a common reason to move. */
async function tellOldAddress(
  { mailer, log }: Services,
  user: User,
  content: Omit<MailContent, 'to' | 'heading'>,
): Promise<void> {
  try {
    await mailer.send(composeMail({ ...content, to: user.email, heading: content.subject }));
  } catch (error) {
    log.warn({ userId: user.id }, `Could not tell an old address of its change: ${errorMessage(error)}`);
  }
}

async function mailLink({ mailer, settings }: Services, email: string, token: string): Promise<void> {
  const mail = composeMail({
    to: email,
    subject: 'Confirm your new address for Stowage',
    heading: 'Confirm your new address',
    paragraphs: [
      `Somebody asked to use ${email} for their Stowage account. The link works once, for a day, and only while you are signed in to that account.`,
    ],
    button: { label: 'Confirm this address', url: `${settings.publicUrl}/confirm-email?token=${token}` },
    footnote: 'If it was not you, ignore this mail.',
  });
  try {
    await mailer.send(mail);
  } catch (error) {
    const cause = errorMessage(error);
    throw new ApiError('UNAVAILABLE', `The link could not be mailed to ${email}: ${cause}`);
  }
}

/** Replaces an earlier request. Whether the address has an account is told only to whoever reads its mail. */
export async function requestAddressChange(
  services: Services,
  user: User,
  email: string,
  address: string,
): Promise<void> {
  const { settings, db, clock } = services;
  if (email === user.email) throw invalid('email', 'That is your address already.');
  if (settings.smtpUrl === undefined && !settings.localMode) {
    throw new ApiError(
      'INVALID_STATE',
      'This server cannot mail the link that confirms an address. Ask its operator to set STOWAGE_SMTP_URL.',
    );
  }
  const { token, tokenHash } = newLinkToken();
  const row = { user_id: user.id, email, token_hash: tokenHash, expires_at: clock.now() + LINK_LIFE_MS };
  await db.transaction(async (tx) => {
    const cause = 'Too many changes of address were asked for.';
    await takeRate(tx, PER_ACCOUNT, { subject: user.id, now: clock.now(), cause });
    await tx.query
      .insertInto('address_changes')
      .values(row)
      .onConflict((conflict) => conflict.column('user_id').doUpdateSet(row))
      .execute();
    await recordForUser(services, tx, user, address, {
      action: 'user.email_change_requested',
      summary: 'Asked to change their address',
    });
  });
  await mailLink(services, email, token);
  await tellOldAddress(services, user, {
    subject: 'Your Stowage address is about to change',
    paragraphs: [
      `Somebody who is signed in as ${user.email} asked to change the account's address to ${email}. It changes once they open the link that was sent there.`,
    ],
    footnote: 'If it was not you, change your password or sign your other browsers out. Either cancels it.',
  });
}

/** The address that the link would give this user. */
export async function addressOfLink(
  { clock }: Services,
  db: Executor,
  user: User,
  token: string,
): Promise<string> {
  const change = await db.query
    .selectFrom('address_changes')
    .select('email')
    .where('user_id', '=', user.id)
    .where('token_hash', '=', sha256Hex(token))
    .where('expires_at', '>', clock.now())
    .executeTakeFirst();
  if (change === undefined) {
    throw new ApiError(
      'NOT_FOUND',
      `This link has expired, has been used or cancelled, or is for another account than ${user.email}. Ask for a new one on your Account page.`,
    );
  }
  if (await findUser(db, 'email', change.email))
    throw new ApiError('INVALID_STATE', `${change.email} already has an account. Choose another address.`);
  return change.email;
}

export async function confirmAddressChange(
  services: Services,
  { id: keptSessionId, user }: UserSession,
  token: string,
  address: string,
): Promise<User> {
  const email = await services.db.transaction(async (tx) => {
    await lockUsers(tx);
    await lockUser(tx, user.id);
    const wanted = await addressOfLink(services, tx, user, token);
    await tx.query
      .updateTable('users')
      .set({ email: wanted, email_verified: 1, updated_at: services.clock.now() })
      .where('id', '=', user.id)
      .execute();
    // Reset links went to the old address. Ending the sessions also spends this link.
    await tx.query.deleteFrom('password_resets').where('user_id', '=', user.id).execute();
    await deleteSessions(tx, user.id, keptSessionId);
    await recordForUser(services, tx, user, address, {
      action: 'user.email_changed',
      summary: `Changed their address from ${user.email} to ${wanted}`,
    });
    return wanted;
  });
  await tellOldAddress(services, user, {
    subject: 'Your Stowage address has changed',
    paragraphs: [`The account of ${user.email} now signs in as ${email}, and its mail goes there.`],
    footnote: `If it was not you, tell the operator of ${services.settings.publicUrl} at once.`,
  });
  return { ...user, email };
}
