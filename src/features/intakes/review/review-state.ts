import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import { checkOpenToVisitors } from '../intake-status.ts';

export function isSentBack({ review_status }: SubmissionRow): boolean {
  return review_status === 'changes_requested';
}

/** Whether its visitor may add and remove files. */
export function isEditable(submission: SubmissionRow): boolean {
  return submission.completed_at === null || isSentBack(submission);
}

/** The owner has asked for a sent-back submission, so it may go on after the intake is used up or has expired. */
export function checkOpenTo(intake: IntakeRow, submission: SubmissionRow | undefined, now: number): void {
  if (submission && isSentBack(submission) && intake.state !== 'disabled') return;
  checkOpenToVisitors(intake, now);
}

/** For when an intake's `review` is turned on or off. What has been approved or sent back stays so. */
export async function followReviewSetting(tx: Transaction, intake: IntakeRow): Promise<void> {
  const submissions = tx.query.updateTable('intake_submissions').where('intake_id', '=', intake.id);
  const update = intake.review
    ? submissions
        .set({ review_status: 'pending' })
        .where('completed_at', 'is not', null)
        .where('review_status', 'is', null)
    : submissions.set({ review_status: null }).where('review_status', '=', 'pending');
  await update.execute();
}
