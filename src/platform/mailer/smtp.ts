import { getSystemErrorName } from 'node:util';
import type { NodemailerError, SendMailOptions, Transporter } from 'nodemailer';
import { mayExposeSmtpPassword } from '../../config/setting-readers.ts';
import { errorCode, errorMessage } from '../failures.ts';
import type { Logger } from '../logger.ts';
import { MailError } from './mailer.ts';

const TIMEOUTS = {
  connectionTimeout: '10000',
  greetingTimeout: '10000',
  socketTimeout: '20000',
  dnsTimeout: '10000',
};

/** By nodemailer's codes. */
const FAILURES: Record<string, string> = {
  EAUTH: 'did not accept the user name and password',
  EDNS: 'cannot be found',
  ETIMEDOUT: 'did not answer in time',
  ETLS: 'did not set up an encrypted connection',
  EENVELOPE: 'refused the mail',
  EMESSAGE: 'refused the mail',
};

/** Nodemailer reads its options from the URL's query. */
async function transportTo(url: string, overrides: Record<string, string> = {}): Promise<Transporter> {
  const full = new URL(url);
  full.search = String(
    new URLSearchParams({ ...TIMEOUTS, ...Object.fromEntries(full.searchParams), ...overrides }),
  );
  return (await import('nodemailer')).createTransport(full.href);
}

/** Members of any workspace read this, so it has the server's codes but not its words, which name accounts and hosts. */
function describeFailure({ code = '', command, responseCode, errno }: NodemailerError): string {
  const what =
    command === 'RCPT TO' ? "refused the recipient's address" : (FAILURES[code] ?? 'cannot be used');
  const detail =
    responseCode ?? (typeof errno === 'number' && errno < 0 ? getSystemErrorName(errno) : undefined);
  return `The mail server ${what}${detail ? ` (${detail})` : ''}.`;
}

/** The server has said "not now", or was never reached. A connection that breaks later may have delivered the mail. */
function mayRetry({ code, responseCode, syscall, message }: NodemailerError): boolean {
  if (responseCode !== undefined) return responseCode >= 400 && responseCode < 500;
  return (
    code === 'EDNS' || syscall === 'connect' || /^(Connection timeout|Greeting never received)/.test(message)
  );
}

export async function sendBySmtp(url: string, message: SendMailOptions, log: Logger): Promise<void> {
  try {
    await (await transportTo(url)).sendMail(message);
  } catch (error) {
    // The log outlasts the erasure of a visitor's data.
    log.warn({ cause: errorMessage(error).replace(/[^\s<>]+@[^\s<>]+/g, '…') }, 'A mail could not be sent');
    const failure = error as NodemailerError;
    throw new MailError(describeFailure(failure), errorCode(error), mayRetry(failure));
  }
}

/** Connects and signs in. It fails rather than send a password in clear, as `sendBySmtp` may. */
export async function checkSmtp(url: string): Promise<void> {
  const { searchParams, protocol, port } = new URL(url);
  if (protocol === 'smtp:' && port === '465')
    throw new Error('Port 465 speaks TLS from the first byte. Begin STOWAGE_SMTP_URL with smtps://.');
  const mayGoInClear = mayExposeSmtpPassword(url);
  if (mayGoInClear && searchParams.get('ignoreTLS') === 'true')
    throw new Error(
      'With ignoreTLS, the password in STOWAGE_SMTP_URL is sent in clear. Use requireTLS=true instead.',
    );
  try {
    await (await transportTo(url, mayGoInClear ? { requireTLS: 'true' } : {})).verify();
  } catch (error) {
    const { command, responseCode } = error as NodemailerError;
    if (mayGoInClear && command === 'STARTTLS' && responseCode !== undefined)
      throw new Error(
        'The SMTP server offers no STARTTLS, so the password in STOWAGE_SMTP_URL is sent in clear. Use a port with TLS, or no password.',
      );
    if (/certificate/i.test(errorMessage(error)))
      throw new Error(
        `${errorMessage(error)}. For a private or self-signed certificate, see docs/deployment.md.`,
      );
    throw error;
  }
}
