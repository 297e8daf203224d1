import { errorCode, errorMessage } from '../../../platform/failures.ts';
import { composeMail, type MailContent } from '../../../platform/mailer/compose-mail.ts';
import { MailError } from '../../../platform/mailer/mailer.ts';
import type { Services } from '../../../platform/services.ts';

export type Outcome =
  | { status: 'sent'; error: null }
  | { status: 'failed' | 'skipped'; error: string; timedOut?: boolean; mayRetry?: boolean };

export const NOT_LISTED = skipped('The address is not among the allowed emails of this intake.');

export function skipped(reason: string): Outcome {
  return { status: 'skipped', error: reason };
}

export async function tryMail(
  { mailer }: Services,
  { replyTo, unsubscribeUrl, ...content }: MailContent & { replyTo?: string | null; unsubscribeUrl?: string },
): Promise<Outcome> {
  try {
    await mailer.send({ ...composeMail(content), replyTo: replyTo ?? undefined, unsubscribeUrl });
    return { status: 'sent', error: null };
  } catch (failure) {
    return {
      status: 'failed',
      error: errorMessage(failure),
      timedOut: errorCode(failure) === 'ETIMEDOUT',
      mayRetry: failure instanceof MailError && failure.mayRetry,
    };
  }
}
