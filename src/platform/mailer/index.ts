import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Transporter } from 'nodemailer';
import type { Settings } from '../../config/settings.ts';
import { newId } from '../ids.ts';
import type { Logger } from '../logger.ts';
import type { Mail, Mailer } from './mailer.ts';

const SMTP_TIMEOUTS = {
  connectionTimeout: 10_000,
  greetingTimeout: 10_000,
  socketTimeout: 20_000,
  dnsTimeout: 10_000,
};

/** The address goes as an object, so that a comma or a bracket in it cannot add a recipient. */
function messageOf(
  { to, ...content }: Mail,
  from: string,
): Omit<Mail, 'to'> & { from: string; to: { name: string; address: string } } {
  return { ...content, from, to: { name: '', address: to } };
}

function smtpMailer(url: string, from: string): Mailer {
  const withTimeouts = new URL(url);
  for (const [name, milliseconds] of Object.entries(SMTP_TIMEOUTS)) {
    if (!withTimeouts.searchParams.has(name)) withTimeouts.searchParams.set(name, String(milliseconds));
  }
  const transport = async (): Promise<Transporter> =>
    (await import('nodemailer')).createTransport(withTimeouts.href);
  return {
    send: async (mail) => void (await (await transport()).sendMail(messageOf(mail, from))),
    check: async () => void (await (await transport()).verify()),
  };
}

function outboxMailer(directory: string, from: string, log: Logger): Mailer {
  return {
    async send(mail) {
      const { createTransport } = await import('nodemailer');
      const { message } = await createTransport({ streamTransport: true, buffer: true }).sendMail(
        messageOf(mail, from),
      );
      const name = `${newId()}.eml`;
      await mkdir(directory, { recursive: true, mode: 0o700 });
      await writeFile(join(directory, `.${name}.partial`), message, { mode: 0o600 });
      await rename(join(directory, `.${name}.partial`), join(directory, name));
      log.info(`STOWAGE_SMTP_URL is not set, so a mail was written to ${join(directory, name)}`);
    },
  };
}

export function createMailer(settings: Settings, log: Logger): Mailer {
  if (settings.smtpUrl !== undefined) return smtpMailer(settings.smtpUrl, settings.mailFrom);
  if (settings.localMode) return outboxMailer(join(settings.dataDir, 'outbox'), settings.mailFrom, log);
  return {
    send: () => Promise.reject(new Error('Mail cannot be sent, because STOWAGE_SMTP_URL is not set.')),
  };
}
