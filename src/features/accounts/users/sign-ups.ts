/**
 * Open sign-up. An address alone is asked for first, and nothing else exists until its holder comes back with the
 * mailed link. So nobody can choose a password for another's address, or put words of their own in the mail.
 */
import type { Settings } from '../../../config/settings.ts';
import type { SignUpPreview, User } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import { DAY, HOUR } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { errorMessage } from '../../../platform/failures.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';
import { composeMail, type MailContent } from '../../../platform/mailer/compose-mail.ts';
import { MailError } from '../../../platform/mailer/mailer.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import { networkOf } from '../../../platform/rate-limits/network-of.ts';
import { takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { newLinkToken } from '../link-tokens.ts';
import { workspacesOf } from '../team/memberships.ts';
import { refuseIfPasswordsOff } from './passwords.ts';
import { findUser, hasUsers, insertUser, lockUsers, type NewUser } from './users.ts';

const LINK_LIFE_MS = DAY;
const GIVE_UP_MS = HOUR;
const PER_NETWORK = { policy: 'sign-up-network', limit: 20, windowMs: HOUR };
// A link lasts as long as this window, so a stranger who uses it up has sent the holder links that work.
const PER_MAILBOX = { policy: 'sign-up-address', limit: 5, windowMs: LINK_LIFE_MS };
const IN_ALL = { policy: 'sign-up', limit: 500, windowMs: HOUR };

export const MAIL_SIGN_UP_LINK: Job<{ id: string }> = { name: 'mail-sign-up-link', concurrency: 2 };

export function isSignUpOpen({ signUp, oidc }: Settings): boolean {
  return signUp === 'open' && !oidc?.isOnly;
}

/** The first account administers the server, so it never comes this way. */
async function checkOpen({ settings }: Services, db: Executor): Promise<void> {
  if (settings.signUp !== 'open')
    throw new ApiError('FORBIDDEN', 'Accounts on this server come by invitation. Ask for one.');
  refuseIfPasswordsOff(settings);
  if (!(await hasUsers(db)))
    throw new ApiError('INVALID_STATE', 'Sign-up opens once the operator has set this server up. Try later.');
}

async function ownsWorkspace(db: Executor, user: User | undefined): Promise<boolean> {
  return user !== undefined && (await workspacesOf(db, user.id)).some(({ role }) => role === 'owner');
}

/** Does the same for every address. A job sends the mail, so that the wait tells nothing either. */
export function requestSignUp(services: Services, email: string, address: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    await checkOpen(services, tx);
    const now = services.clock.now();
    const mailbox = sha256Hex(email.replace(/\+[^@]*/, ''));
    for (const [rate, subject, cause] of [
      [PER_NETWORK, networkOf(address), 'Too many sign-ups have come from your network.'],
      [
        PER_MAILBOX,
        mailbox,
        'Several links were asked for this address today. Look for one in your spam folder.',
      ],
      [IN_ALL, 'all', 'This server is getting too many sign-ups.'],
    ] as const)
      await takeRate(tx, rate, { subject, now, cause });
    const row = { id: newId(), email, token_hash: null, expires_at: now + LINK_LIFE_MS };
    await tx.query.insertInto('sign_ups').values(row).execute();
    await services.queue.enqueue(tx, MAIL_SIGN_UP_LINK, { id: row.id });
  });
}

async function wordsFor(
  { db, settings }: Services,
  id: string,
  email: string,
): Promise<Omit<MailContent, 'to'>> {
  if (await ownsWorkspace(db, await findUser(db, 'email', email))) {
    return {
      subject: 'You already have a Stowage account',
      heading: 'You already have an account',
      paragraphs: [
        `Somebody asked to sign up as ${email}, which has an account and a workspace. If you have forgotten the password, the sign-in page can mail you a link to choose another.`,
      ],
      button: { label: 'Sign in', url: `${settings.publicUrl}/sign-in` },
      footnote: 'If it was not you, ignore this mail. Nothing has changed.',
    };
  }
  const { token, tokenHash } = newLinkToken();
  await db.query.updateTable('sign_ups').set({ token_hash: tokenHash }).where('id', '=', id).execute();
  return {
    subject: 'Finish signing up for Stowage',
    heading: 'Finish signing up',
    paragraphs: [`Confirm that ${email} is yours, and create your workspace. The link works for 24 hours.`],
    button: { label: 'Create your workspace', url: `${settings.publicUrl}/finish-sign-up?token=${token}` },
    footnote: 'If it was not you, ignore this mail. Nothing is made until the link is used.',
  };
}

export async function mailSignUpLink(services: Services, id: string): Promise<void> {
  const { db, mailer, clock, log } = services;
  const row = await db.query.selectFrom('sign_ups').selectAll().where('id', '=', id).executeTakeFirst();
  if (row === undefined) return;
  const mail = composeMail({ to: row.email, ...(await wordsFor(services, id, row.email)) });
  try {
    await mailer.send(mail);
  } catch (error) {
    const mayRetry = !(error instanceof MailError) || error.mayRetry;
    if (mayRetry && clock.now() < row.expires_at - LINK_LIFE_MS + GIVE_UP_MS) throw error;
    log.warn(`Gave up mailing a sign-up link: ${errorMessage(error)}`);
  }
}

/** Only reads, so a mail scanner's visit uses nothing up. */
export async function previewSignUp(services: Services, db: Executor, token: string): Promise<SignUpPreview> {
  await checkOpen(services, db);
  const row = await db.query
    .selectFrom('sign_ups')
    .select('email')
    .where('token_hash', '=', sha256Hex(token))
    .where('expires_at', '>', services.clock.now())
    .executeTakeFirst();
  if (row === undefined)
    throw new ApiError(
      'UNAUTHORIZED',
      'This link has expired or has been used. Sign in, or ask for a new one.',
    );
  const user = await findUser(db, 'email', row.email);
  if (await ownsWorkspace(db, user))
    throw new ApiError('INVALID_STATE', `${row.email} owns a workspace already. Sign in to open it.`);
  return { email: row.email, hasAccount: user !== undefined };
}

/**
 * Uses up every link of the address, and gives the person whose workspace `tx` is to make. A link never opens an
 * account that exists, which may have a second factor: its holder must be signed in.
 */
export async function redeemSignUp(
  services: Services,
  tx: Transaction,
  token: string,
  { signedIn, ...account }: Omit<NewUser, 'email'> & { signedIn: User | undefined },
): Promise<User> {
  await lockUsers(tx);
  const { email, hasAccount } = await previewSignUp(services, tx, token);
  await tx.query.deleteFrom('sign_ups').where('email', '=', email).execute();
  if (!hasAccount) return insertUser(services, tx, { ...account, email });
  if (signedIn?.email === email) return signedIn;
  throw new ApiError('UNAUTHORIZED', `${email} has an account. Sign in to it, then open this link again.`);
}
