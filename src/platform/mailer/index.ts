import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SendMailOptions } from 'nodemailer';
import type { Settings } from '../../config/settings.ts';
import { newId } from '../ids.ts';
import type { Logger } from '../logger.ts';
import type { Mail, Mailer } from './mailer.ts';
import { checkSmtp, sendBySmtp } from './smtp.ts';

/** An address goes as an object, so that a comma or a bracket in it cannot add a recipient. */
function messageOf({ to, replyTo, unsubscribeUrl, ...content }: Mail, from: string): SendMailOptions {
  return {
    ...content,
    from,
    to: { name: '', address: to },
    replyTo: replyTo && { name: '', address: replyTo },
    ...(unsubscribeUrl && {
      list: { unsubscribe: unsubscribeUrl },
      headers: { 'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click' },
    }),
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
  const { smtpUrl, mailFrom } = settings;
  if (smtpUrl !== undefined)
    return {
      send: (mail) => sendBySmtp(smtpUrl, messageOf(mail, mailFrom), log),
      check: () => checkSmtp(smtpUrl),
    };
  if (settings.localMode) return outboxMailer(join(settings.dataDir, 'outbox'), mailFrom, log);
  return {
    send: () => Promise.reject(new Error('Mail cannot be sent, because STOWAGE_SMTP_URL is not set.')),
  };
}
