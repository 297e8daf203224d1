import type { User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import { HOUR } from '../../../platform/clock.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { errorMessage } from '../../../platform/failures.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import { composeMail } from '../../../platform/mailer/compose-mail.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import { networkOf } from '../../../platform/rate-limits/network-of.ts';
import { takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { hashPassword } from '../../../platform/signing/passwords.ts';
import { newLinkToken } from '../link-tokens.ts';
import { recordForUser } from './account-audit.ts';
import { lockUser, refuseIfPasswordsOff, storePassword } from './passwords.ts';
import { findUser } from './users.ts';

const LINK_LIFE_MS = HOUR;
const GIVE_UP_MS = HOUR / 4;
const PER_NETWORK = { policy: 'password-reset-address', limit: 20, windowMs: HOUR };
// A link lasts as long as this window, so a stranger who uses it up has sent the owner links that work.
const PER_ACCOUNT = { policy: 'password-reset', limit: 3, windowMs: LINK_LIFE_MS };

interface ResetRequest {
  userId: string;
  requestedAt: number;
}

export const MAIL_RESET_LINK: Job<ResetRequest> = { name: 'mail-reset-link', concurrency: 2 };

/** Answers alike for every address. A job sends the mail, so that the wait does not tell either. */
export async function requestPasswordReset(
  services: Services,
  email: string,
  address: string,
): Promise<void> {
  const { settings, db, queue, clock } = services;
  refuseIfPasswordsOff(settings);
  if (settings.smtpUrl === undefined && !settings.localMode) {
    throw new ApiError(
      'INVALID_STATE',
      'This server cannot send mail, because STOWAGE_SMTP_URL is not set. Ask its operator to run `stowage reset-password`.',
    );
  }
  await db.transaction(async (tx) => {
    const asked = { now: clock.now(), cause: 'Too many reset links were asked for.' };
    await takeRate(tx, PER_NETWORK, { ...asked, subject: networkOf(address) });
    await takeRate(tx, PER_ACCOUNT, { ...asked, subject: sha256Hex(email) });
    const userId = (await findUser(tx, 'email', email))?.id ?? '';
    await queue.enqueue(tx, MAIL_RESET_LINK, { userId, requestedAt: asked.now });
  });
}

export async function issueResetLink({ db, clock, settings }: Services, user: User): Promise<string> {
  const { token, tokenHash } = newLinkToken();
  const row = { token_hash: tokenHash, user_id: user.id, expires_at: clock.now() + LINK_LIFE_MS };
  await db.query.insertInto('password_resets').values(row).execute();
  return `${settings.publicUrl}/reset-password?token=${token}`;
}

export async function mailResetLink(
  services: Services,
  { userId, requestedAt }: ResetRequest,
): Promise<void> {
  const user = await findUser(services.db, 'id', userId);
  if (user === undefined) return;
  const mail = composeMail({
    to: user.email,
    subject: 'Reset your Stowage password',
    heading: 'Reset your password',
    paragraphs: [`Somebody asked for a new password for ${user.email}. The link works once, for an hour.`],
    button: { label: 'Choose a new password', url: await issueResetLink(services, user) },
    footnote: 'If it was not you, ignore this mail. Your password stays as it is.',
  });
  try {
    await services.mailer.send(mail);
  } catch (error) {
    if (services.clock.now() < requestedAt + GIVE_UP_MS) throw error;
    services.log.warn({ userId }, `Gave up mailing a password reset link: ${errorMessage(error)}`);
  }
}

export async function userOfResetLink(
  { clock, settings }: Services,
  db: Executor,
  token: string,
): Promise<User> {
  refuseIfPasswordsOff(settings);
  const link = await db.query
    .selectFrom('password_resets')
    .select('user_id')
    .where('token_hash', '=', sha256Hex(token))
    .where('expires_at', '>', clock.now())
    .executeTakeFirst();
  const user = link && (await findUser(db, 'id', link.user_id));
  if (user) return user;
  throw new ApiError('UNAUTHORIZED', 'This link has expired or has been used. Ask for a new one.');
}

export async function resetPassword(
  services: Services,
  { token, password }: { token: string; password: string },
  address: string,
): Promise<User> {
  const user = await userOfResetLink(services, services.db, token);
  const passwordHash = await hashPassword(password);
  await services.db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    // Again, since the link may have been used meanwhile.
    await userOfResetLink(services, tx, token);
    await storePassword(services, tx, { userId: user.id, passwordHash });
    await recordForUser(services, tx, user, address, {
      action: 'user.password_reset',
      summary: 'Reset their password',
    });
  });
  return user;
}

/** For the command line alone. */
export async function overwritePassword(services: Services, user: User, password: string): Promise<void> {
  const passwordHash = await hashPassword(password);
  await services.db.transaction(async (tx) => {
    await storePassword(services, tx, { userId: user.id, passwordHash });
    await recordForUser(services, tx, user, null, {
      action: 'user.password_reset',
      summary: `Reset the password of ${user.email}`,
    });
  });
}
