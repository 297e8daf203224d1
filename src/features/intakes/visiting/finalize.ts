import { ApiError } from '../../../contract/errors.ts';
import type { Answers } from '../../../contract/intakes/parts.ts';
import { QUESTIONS } from '../../../contract/intakes/rules.ts';
import type { Finalized, FinalizeRequest, SubmissionFile } from '../../../contract/intakes/visitor.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeUploadRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockFiles } from '../../files/index.ts';
import { announce } from '../announce.ts';
import { saveIntake } from '../intake-queries.ts';
import { queueNotices } from '../mail/notices.ts';
import { cancelOpenUploads, eraseUpload } from '../remove-submission.ts';
import { takeResponses } from '../responses.ts';
import { type NewStep, recordSteps } from '../review/history.ts';
import { isEditable, isSentBack } from '../review/review-state.ts';
import { filesOfSubmission, uploadsOf } from '../submission-files.ts';
import { checkComplete } from './check-complete.ts';
import { lockVisit, type Visit } from './visit.ts';

/**
 * An answer that is left out stays as an earlier finalize gave it. One to a question that is not asked is ignored,
 * since the owner may just have removed that.
 */
function takeAnswers({ intake, submission }: Visit, given: Answers): Answers {
  const questions = fromJson(intake.questions);
  const earlier = fromJson(submission.answers);
  const answers = QUESTIONS.map((question) => {
    const isGiven = questions[question] !== 'off' && given[question] !== undefined;
    return [question, (isGiven ? given : earlier)[question]];
  });
  return Object.fromEntries(answers.filter(([, answer]) => answer));
}

/** Another tab or device, or the owner, may have changed the files since the visitor last saw them. */
function checkSeen(files: SubmissionFile[], seenIds: string[]): void {
  const ids = files.filter(({ status }) => status !== 'FAILED').map(({ fileId }) => fileId);
  if (ids.length === new Set(seenIds).size && ids.every((id) => seenIds.includes(id))) return;
  throw new ApiError(
    'INVALID_STATE',
    'The files differ from fileIds. Read the submission, then submit again.',
  );
}

/** The rejected files go only now, so that the owner is never left without either. */
async function dropReplaced(
  services: Services,
  tx: Transaction,
  submissionId: string,
  uploads: IntakeUploadRow[],
  files: SubmissionFile[],
): Promise<void> {
  for (const upload of uploads) if (upload.decision === 'rejected') await eraseUpload(services, tx, upload);
  const steps = files
    .filter(({ replacedBy }) => replacedBy)
    .map(({ fileId, name }): NewStep => ({ action: 'replaced', fileId, fileName: name }));
  await recordSteps(tx, submissionId, [...steps, { action: 'resubmitted' }], services.clock.now());
}

export function finalize(
  services: Services,
  caller: Visit,
  request: NonNullable<FinalizeRequest>,
): Promise<Finalized> {
  const { fileIds: seenIds } = request;
  return services.db.transaction(async (tx) => {
    const visit = await lockVisit(services, tx, caller, { forReceipt: true });
    const { intake, submission } = visit;
    const submissionId = submission.id;
    if (!isEditable(submission))
      return { submissionId, completedAt: isoTime(submission.completed_at as number) };

    const uploads = await uploadsOf(tx, submissionId);
    // While the uploads that are under way still show.
    if (seenIds) checkSeen(await filesOfSubmission(tx, intake, submission, services.clock.now()), seenIds);
    // This locks every session, so that none changes below. A refusal rolls it back.
    await cancelOpenUploads(services, tx, uploads);
    // Or a file could be deleted between the check and the event.
    const fileIds = uploads.map((upload) => upload.file_id);
    await lockFiles(tx, fileIds);
    const now = services.clock.now();
    const files = await filesOfSubmission(tx, intake, submission, now);
    const answers = takeAnswers(visit, { ...request, ...request.answers });
    const { responses, problems } = takeResponses(intake, submission, request.responses ?? {});
    if (seenIds) checkSeen(files, seenIds);
    checkComplete(intake, files, answers, problems);

    const isAgain = isSentBack(submission);
    if (isAgain) await dropReplaced(services, tx, submissionId, uploads, files);
    const ready = files.filter(({ status }) => status === 'COMPLETED').map(({ uploadId }) => uploadId);
    await tx.query
      .updateTable('intake_uploads')
      .set({ submitted: 1 })
      .where('upload_id', 'in', ready)
      .execute();
    const sent = await tx.query
      .updateTable('intake_submissions')
      .set({
        completed_at: now,
        answers: toJson(answers),
        responses: responses.length > 0 ? toJson(responses) : null,
        review_status: intake.review ? 'pending' : null,
        times_sent: submission.times_sent + 1,
        has_removals: 0,
      })
      .where('id', '=', submissionId)
      .returningAll()
      .executeTakeFirstOrThrow();
    await saveIntake(tx, intake, {
      submission_count: intake.submission_count + (isAgain ? 0 : 1),
      last_submission_at: now,
      state: intake.access_mode === 'one_time' && !isAgain ? 'completed' : intake.state,
    });
    await announce(services, tx, isAgain ? 'intake.resubmitted' : 'intake.completed', intake, sent);
    if (intake.notify_owner) await queueNotices(services, tx, intake, submissionId);
    return { submissionId, completedAt: isoTime(now) };
  });
}
