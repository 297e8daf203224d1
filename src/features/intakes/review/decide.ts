import { ApiError, notFound } from '../../../contract/errors.ts';
import type { FileDecision } from '../../../contract/intakes/review.ts';
import { type ReviewStatus, takesSlot } from '../../../contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../contract/intakes/visitor.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeUploadRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockFiles } from '../../files/index.ts';
import { announce } from '../announce.ts';
import { auditIntake } from '../audit-intake.ts';
import { findSubmission } from '../inbox/submissions.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { wrongStatus } from '../intake-status.ts';
import { filesOfSubmission, uploadsOf } from '../submission-files.ts';
import { queueChangesMail } from './changes-mail.ts';
import { type NewStep, recordSteps } from './history.ts';
import { isSentBack } from './review-state.ts';

function requireReviewable(submission: SubmissionRow | undefined): SubmissionRow {
  if (submission === undefined) throw notFound('submission');
  if (submission.review_status !== null) return submission;
  throw new ApiError(
    'INVALID_STATE',
    submission.completed_at === null
      ? 'The submission has not been submitted yet, so it cannot be reviewed.'
      : "The intake's `review` is off. Turn it on first.",
  );
}

/** Stores one decision, and gives its step in the history unless it changes nothing. */
async function applyDecision(
  tx: Transaction,
  file: SubmissionFile | undefined,
  { decision, comment: typed }: FileDecision,
): Promise<NewStep | undefined> {
  if (file === undefined)
    throw notFound(
      'file in the submission',
      'It may have been replaced or deleted. Read the submission again.',
    );
  if (file.isNew) {
    throw new ApiError(
      'INVALID_STATE',
      `The visitor has not submitted "${file.name}" yet, so it cannot be reviewed.`,
    );
  }
  if (file.replacedBy && decision !== 'rejected') {
    throw new ApiError(
      'INVALID_STATE',
      `The visitor is already replacing "${file.name}", so it stays rejected.`,
    );
  }
  const comment = (decision && typed) || null;
  if (decision === (file.decision ?? null) && comment === (file.comment ?? null)) return undefined;
  await tx.query
    .updateTable('intake_uploads')
    .set({ decision, comment })
    .where('upload_id', '=', file.uploadId)
    .execute();
  return { action: decision ?? 'undone', fileId: file.fileId, fileName: file.name, comment };
}

/** `uploads` has the decisions, also on files that have since been deleted from the project. */
function nextStatus(
  submission: SubmissionRow,
  files: SubmissionFile[],
  uploads: IntakeUploadRow[],
): ReviewStatus {
  if (uploads.some(({ decision }) => decision === 'rejected')) return 'changes_requested';
  // Closing it would throw away what its visitor has done since.
  const isBeingMended =
    submission.has_removals || files.some(({ isNew, status }) => isNew && takesSlot(status));
  if (isSentBack(submission) && isBeingMended) return 'changes_requested';
  const approved = new Set(
    uploads.filter(({ decision }) => decision === 'approved').map(({ file_id }) => file_id),
  );
  return files.every(({ fileId, isNew }) => isNew || approved.has(fileId)) ? 'approved' : 'pending';
}

/** All of the decisions or none. Repeating them sends no second mail or event. */
export function reviewSubmission(
  services: Services,
  member: Member,
  { intakeId, submissionId }: { intakeId: string; submissionId: string },
  decisions: FileDecision[],
): Promise<void> {
  return services.db.transaction(async (tx) => {
    const intake = await lockOwnIntake(tx, member, intakeId);
    const submission = requireReviewable(await findSubmission(tx, intake.id, submissionId));
    // Or a file could be deleted between its approval and the event.
    await lockFiles(
      tx,
      (await uploadsOf(tx, submissionId)).map(({ file_id }) => file_id),
    );
    const now = services.clock.now();
    const files = await filesOfSubmission(tx, intake, submission, now);

    const steps: NewStep[] = [];
    for (const decision of decisions) {
      const step = await applyDecision(
        tx,
        files.find(({ fileId }) => fileId === decision.fileId),
        decision,
      );
      if (step) steps.push(step);
    }
    const rejects = steps.some(({ action }) => action === 'rejected');
    if (rejects && intake.state === 'disabled')
      throw wrongStatus('disabled', 'its visitor could not replace a file. Activate it first');

    const status = nextStatus(submission, files, await uploadsOf(tx, submissionId));
    const becomesApproved = status === 'approved' && submission.review_status !== 'approved';
    if (becomesApproved) steps.push({ action: 'approved' });
    if (steps.length === 0 && status === submission.review_status) return;

    await tx.query
      .updateTable('intake_submissions')
      .set({ review_status: status, active_at: rejects ? now : submission.active_at })
      .where('id', '=', submissionId)
      .execute();
    await recordSteps(
      tx,
      submissionId,
      steps.map((step) => ({ ...step, reviewer: member.label })),
      now,
    );
    await auditIntake(services, tx, member, intake, 'submission.reviewed', 'Reviewed a submission to');
    if (rejects) await queueChangesMail(services, tx, intake, submission, member.publicName);
    if (becomesApproved) await announce(services, tx, 'intake.approved', intake, submission);
  });
}
