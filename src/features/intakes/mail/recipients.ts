import type { Recipient } from '../../../contract/intakes/sharing.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';

/** Where each listed address stands. Only an email gate knows who sent what. */
export async function listRecipients(db: Executor, intake: IntakeRow): Promise<Recipient[]> {
  const emails = intake.access_mode === 'email_verify' ? fromJson(intake.allowed_emails) : [];
  if (emails.length === 0) return [];
  const submissions = await db.query
    .selectFrom('intake_submissions')
    .select(['id', 'email', 'completed_at'])
    .where('intake_id', '=', intake.id)
    .where('email', 'in', emails)
    .where('has_uploads', '=', 1)
    .orderBy('id', 'desc')
    .execute();
  const mails = await db.query
    .selectFrom('intake_mails')
    .select(({ fn }) => ['recipient', fn.max('created_at').as('last')])
    .where('intake_id', '=', intake.id)
    .where('recipient', 'in', emails)
    .where('kind', 'in', ['link', 'reminder'])
    .where('status', '=', 'sent')
    .groupBy('recipient')
    .execute();
  return emails.map((email): Recipient => {
    const theirs = submissions.filter((row) => row.email === email);
    const submitted = theirs.find((row) => row.completed_at !== null);
    return {
      email,
      status: submitted ? 'submitted' : theirs.length > 0 ? 'not_submitted' : 'nothing_sent',
      submissionId: (submitted ?? theirs[0])?.id ?? null,
      completedAt: isoTime(submitted?.completed_at ?? null),
      lastMailedAt: isoTime(mails.find(({ recipient }) => recipient === email)?.last ?? null),
    };
  });
}
