import { errorMessage } from '../../../platform/failures.ts';
import { composeMail, type MailContent } from '../../../platform/mailer/compose-mail.ts';
import type { Services } from '../../../platform/services.ts';

export type Outcome =
  { status: 'sent'; error: null } | { status: 'failed' | 'skipped'; error: string; timedOut?: boolean };

export const NOT_LISTED = skipped('The address is not among the allowed emails of this intake.');

export function skipped(reason: string): Outcome {
  return { status: 'skipped', error: reason };
}

export async function tryMail({ mailer, log }: Services, content: MailContent): Promise<Outcome> {
  try {
    await mailer.send(composeMail(content));
    return { status: 'sent', error: null };
  } catch (failure) {
    const code = failure instanceof Error && 'code' in failure ? failure.code : undefined;
    // The cause may quote the recipient, so it goes to the intake's log and not to the server's.
    log.warn({ code }, "An intake's mail could not be sent; its share log has the cause");
    const cause = errorMessage(failure)
      .replace(/\p{Cc}+/gu, ' ')
      .slice(0, 500)
      .toWellFormed();
    return { status: 'failed', error: cause, timedOut: code === 'ETIMEDOUT' };
  }
}
