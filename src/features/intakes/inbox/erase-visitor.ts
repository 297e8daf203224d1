import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { findIntake, saveIntake } from '../intake-queries.ts';
import { eraseSubmission } from '../remove-submission.ts';
import { requestOf } from '../requests/links.ts';
import { forgetRequest } from '../requests/request-mail.ts';

/**
 * Erases a submission, its request, and its address from the gate's list, the codes and the mail log. The address stays while
 * it has files in another submission. The caller holds the intake's lock.
 */
export async function eraseWithAddress(
  services: Services,
  tx: Transaction,
  submission: SubmissionRow,
): Promise<void> {
  const { intake_id: intakeId, email } = submission;
  await eraseSubmission(services, tx, submission);
  const request = await requestOf(tx, submission);
  if (request) await forgetRequest(tx, request, submission.id);
  let intake = await findIntake(tx, intakeId);
  if (intake === undefined) return;
  if (submission.completed_at !== null) {
    intake = await saveIntake(tx, intake, { erased_count: intake.erased_count + 1 });
  }
  if (email === null) return;

  const others = await tx.query
    .selectFrom('intake_submissions')
    .selectAll()
    .where('intake_id', '=', intakeId)
    .where('email', '=', email)
    .execute();
  if (others.some(({ has_uploads }) => has_uploads)) return;
  for (const other of others) await eraseSubmission(services, tx, other);

  await tx.query
    .deleteFrom('intake_codes')
    .where('intake_id', '=', intakeId)
    .where('email', '=', email)
    .execute();
  await tx.query
    .deleteFrom('intake_mails')
    .where('intake_id', '=', intakeId)
    .where('recipient', '=', email)
    .where('request_id', 'is', null)
    // A notice goes to a member, who may have tried the intake with their own address.
    .where('kind', '!=', 'notice')
    .execute();
  const listed = fromJson(intake.allowed_emails).filter((address) => address !== email);
  await saveIntake(tx, intake, { allowed_emails: toJson(listed), updated_at: services.clock.now() });
}
