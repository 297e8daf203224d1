/** The one mail that tells a visitor of all that a review rejected. */
import { wordsIn } from '../../../contract/intakes/languages/index.ts';
import type { Review } from '../../../contract/intakes/review.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeMailRow, IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { findSubmission } from '../inbox/submissions.ts';
import { queueMail } from '../mail/mail-log.ts';
import { type Outcome, skipped, tryMail } from '../mail/try-mail.ts';
import { noteLastMail } from '../requests/links.ts';
import { filesOfSubmission } from '../submission-files.ts';
import { wayBackTo } from './changes-link.ts';

/** Does nothing where no address is known. */
export async function queueChangesMail(
  services: Services,
  tx: Transaction,
  intake: IntakeRow,
  submission: SubmissionRow,
  sender: string,
): Promise<void> {
  const recipient = (await wayBackTo(services, tx, intake, submission))?.email;
  if (!recipient) return;
  const mailId = await queueMail(services, tx, {
    intake_id: intake.id,
    kind: 'review',
    recipient,
    sender,
    submission_id: submission.id,
  });
  if (submission.request_id !== null) await noteLastMail(tx, submission.request_id, mailId);
}

/** Written as things stand when it goes out, so a rejection that was undone at once is not in it. */
export async function sendChangesMail(
  services: Services,
  intake: IntakeRow,
  mail: IntakeMailRow,
): Promise<Outcome> {
  const { db, clock } = services;
  const submission = await findSubmission(db, intake.id, mail.submission_id ?? '');
  const wayBack = submission && (await wayBackTo(services, db, intake, submission));
  if (!submission || wayBack?.email !== mail.recipient)
    return skipped('The address no longer has a link that works.');
  const files = await filesOfSubmission(db, intake, submission, clock.now());
  const rejected = files.filter(({ decision }) => decision === 'rejected');
  if (rejected.length === 0) return skipped('No file was rejected any more when the mail was due.');
  const approved = files.filter(({ decision }) => decision === 'approved').length;

  const words = await wordsIn(wayBack.language);
  const { t } = words;
  const items = rejected.map(({ name, fieldLabel: label, comment }) =>
    [`• ${t('mail.changesFile', { name, label })}`, ...(comment ? [words.isolate(comment)] : [])].join('\n'),
  );
  return tryMail(services, {
    to: mail.recipient,
    replyTo: intake.reply_to,
    writtenIn: words,
    subject: t('mail.changesSubject', { intake: intake.name }),
    heading: words.isolate(intake.name),
    paragraphs: [
      ...(wayBack.name ? [t('request.hello', { name: wayBack.name })] : []),
      t('mail.changesLead', {
        sender: intake.reply_to ?? mail.sender ?? intake.name,
        count: rejected.length,
      }),
      ...items,
      ...(approved > 0 ? [t('mail.changesApproved', { count: approved })] : []),
    ],
    button: { label: t('mail.changesButton'), url: wayBack.url },
    footnote: [t('mail.changesOwn'), ...(intake.access_mode === 'password' ? [t('mail.password')] : [])].join(
      ' ',
    ),
  });
}

export async function lastChangesMail(
  db: Executor,
  { id, intake_id }: SubmissionRow,
): Promise<Review['lastMail']> {
  const mail = await db.query
    .selectFrom('intake_mails')
    .select(['status', 'error'])
    .where('intake_id', '=', intake_id)
    .where('kind', '=', 'review')
    .where('submission_id', '=', id)
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return mail ? { status: mail.status === 'sending' ? 'queued' : mail.status, error: mail.error } : null;
}
