import type { IntakeMailRow, IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { findSubmission } from '../inbox/submissions.ts';
import { findIntake } from '../intake-queries.ts';
import { admitsAddress } from '../intake-status.ts';
import { requestOf } from '../requests/links.ts';
import { sendChangesMail } from '../review/changes-mail.ts';
import { uploadsOf } from '../submission-files.ts';
import { codeFor, findCode } from './codes.ts';
import { codeMessage, noticeMessage } from './messages.ts';
import { NOT_LISTED, type Outcome, skipped, tryMail } from './try-mail.ts';

async function sendCode(
  services: Services,
  intake: IntakeRow,
  { id, recipient }: IntakeMailRow,
): Promise<Outcome> {
  if (intake.access_mode !== 'email_verify' || !admitsAddress(intake, recipient)) return NOT_LISTED;
  const latest = await findCode(services.db, intake.id, recipient, services.clock.now());
  if (latest?.mail_id !== id) return skipped('The code expired or was replaced before it could be sent.');
  return tryMail(services, {
    to: recipient,
    replyTo: intake.reply_to,
    ...(await codeMessage(intake, codeFor(services.signer.current, id))),
  });
}

async function sendNotice(services: Services, intake: IntakeRow, mail: IntakeMailRow): Promise<Outcome> {
  const submission = await findSubmission(services.db, intake.id, mail.submission_id ?? '');
  if (submission === undefined) return skipped('The submission was erased before the notice could be sent.');
  const files = (await uploadsOf(services.db, submission.id)).filter(({ submitted }) => submitted);
  return tryMail(services, {
    to: mail.recipient,
    ...noticeMessage(services, intake, submission, files.length, await requestOf(services.db, submission)),
  });
}

/** The job. A failure is logged and not retried: a visitor asks for a new code, and the inbox has the rest. */
export async function sendQueuedMail(services: Services, mailId: string): Promise<void> {
  const { db } = services;
  const mail = await db.query
    .selectFrom('intake_mails')
    .selectAll()
    .where('id', '=', mailId)
    .executeTakeFirst();
  const intake = mail?.status === 'queued' ? await findIntake(db, mail.intake_id) : undefined;
  if (mail === undefined || intake === undefined) return;
  const send = { code: sendCode, review: sendChangesMail }[mail.kind as string] ?? sendNotice;
  const { status, error } = await send(services, intake, mail);
  await db.query.updateTable('intake_mails').set({ status, error }).where('id', '=', mailId).execute();
}
