import { ApiError, type FieldProblem } from '../../../contract/errors.ts';
import type { Answers } from '../../../contract/intakes/parts.ts';
import { QUESTIONS } from '../../../contract/intakes/rules.ts';
import type { Finalized, SubmissionFile } from '../../../contract/intakes/visitor.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockFiles, toFileObject } from '../../files/index.ts';
import { saveIntake } from '../intake-queries.ts';
import { queueNotices } from '../mail/notices.ts';
import { cancelOpenUploads } from '../remove-submission.ts';
import { requestOf, toSummary } from '../requests/links.ts';
import { collectedFiles, fieldOf, filesOfSubmission, uploadsOf } from '../submission-files.ts';
import { lockVisit, type Visit } from './visit.ts';

/** Answers to questions that are not asked are dropped, since the owner may just have removed one. */
function askedAnswers(intake: IntakeRow, given: Answers): Answers {
  const questions = fromJson(intake.questions);
  const answered = QUESTIONS.filter((question) => questions[question] !== 'off' && given[question]);
  return Object.fromEntries(answered.map((question) => [question, given[question]]));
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

function checkComplete(intake: IntakeRow, files: SubmissionFile[], answers: Answers): void {
  if (files.some(({ status }) => status === 'PROCESSING')) {
    throw new ApiError(
      'INVALID_STATE',
      'A file is still PROCESSING. Wait until it has been checked, then submit again.',
    );
  }
  const ready = files.filter(({ status }) => status === 'COMPLETED');
  const details: FieldProblem[] = fromJson(intake.upload_fields)
    .filter(({ id, required }) => required && !ready.some(({ fieldId }) => fieldId === id))
    .map(({ key, label }) => ({ field: key, message: `"${label}" needs a file.` }));
  if (details.length === 0 && ready.length === 0)
    details.push({ field: 'files', message: 'Add at least one file.' });
  const questions = fromJson(intake.questions);
  for (const question of QUESTIONS) {
    if (questions[question] === 'required' && !answers[question]) {
      details.push({ field: `answers.${question}`, message: `A ${question} is required.` });
    }
  }
  if (details.length > 0)
    throw new ApiError('VALIDATION_ERROR', details.map(({ message }) => message).join(' '), { details });
}

async function announce(
  services: Services,
  tx: Transaction,
  { intake, submission }: Visit,
  answers: Answers,
  now: number,
): Promise<void> {
  const fields = fromJson(intake.upload_fields);
  const files = await collectedFiles(tx)
    .where('submission_id', '=', submission.id)
    .orderBy('upload_id')
    .execute();
  const asks = Object.values(fromJson(intake.questions)).some((mode) => mode !== 'off');
  const request = await requestOf(tx, submission);
  const origin = { workspaceId: intake.workspace_id, projectId: intake.project_id };
  await services.outbox.append(tx, {
    type: 'intake.completed',
    data: {
      intakeId: intake.id,
      intakeSlug: intake.slug,
      submissionId: submission.id,
      ...origin,
      folderPath: intake.folder_path,
      completedAt: isoTime(now),
      files: files.map((file) => ({ ...toFileObject(services, file), ...fieldOf(fields, file) })),
      request: request && toSummary(request),
      submitter: submission.email === null ? undefined : { email: submission.email },
      answers: asks ? answers : undefined,
    },
    ...origin,
    source: 'intake',
    linkedWebhookId: intake.webhook_id ?? undefined,
  });
  if (intake.notify_owner) await queueNotices(services, tx, intake, submission.id);
}

export function finalize(
  services: Services,
  caller: Visit,
  given: Answers = {},
  seenIds?: string[],
): Promise<Finalized> {
  return services.db.transaction(async (tx) => {
    const visit = await lockVisit(services, tx, caller, { forReceipt: true });
    const { intake, submission } = visit;
    const submissionId = submission.id;
    if (submission.completed_at !== null)
      return { submissionId, completedAt: isoTime(submission.completed_at) };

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
    const answers = askedAnswers(intake, given);
    if (seenIds) checkSeen(files, seenIds);
    checkComplete(intake, files, answers);

    const ready = files.filter(({ status }) => status === 'COMPLETED').map(({ uploadId }) => uploadId);
    await tx.query
      .updateTable('intake_uploads')
      .set({ submitted: 1 })
      .where('upload_id', 'in', ready)
      .execute();
    await tx.query
      .updateTable('intake_submissions')
      .set({ completed_at: now, answers: toJson(answers) })
      .where('id', '=', submissionId)
      .execute();
    await saveIntake(tx, intake, {
      submission_count: intake.submission_count + 1,
      last_submission_at: now,
      state: intake.access_mode === 'one_time' ? 'completed' : intake.state,
    });
    await announce(services, tx, visit, answers, now);
    return { submissionId, completedAt: isoTime(now) };
  });
}
