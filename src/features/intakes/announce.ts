import { isoTime } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { IntakeRow, SubmissionRow } from '../../platform/database/tables/intakes.ts';
import type { Services } from '../../platform/services.ts';
import { toEventFile } from '../files/index.ts';
import { requestOf, toSummary } from './requests/links.ts';
import { responsesOf } from './responses.ts';
import { collectedFiles, fieldOf } from './submission-files.ts';

/** Records an event that tells of a submitted submission as it stands. */
export async function announce(
  services: Services,
  tx: Transaction,
  type: 'intake.completed' | 'intake.resubmitted' | 'intake.approved',
  intake: IntakeRow,
  submission: SubmissionRow,
): Promise<void> {
  const fields = fromJson(intake.upload_fields);
  const files = await collectedFiles(tx)
    .where('submission_id', '=', submission.id)
    .where('submitted', '=', 1)
    .orderBy('upload_id')
    .execute();
  const asks = Object.values(fromJson(intake.questions)).some((mode) => mode !== 'off');
  const hasResponses = submission.responses !== null || fromJson(intake.custom_questions).length > 0;
  const request = await requestOf(tx, submission);
  const origin = { workspaceId: intake.workspace_id, projectId: intake.project_id };
  await services.outbox.append(tx, {
    type,
    data: {
      intakeId: intake.id,
      intakeSlug: intake.slug,
      submissionId: submission.id,
      ...origin,
      folderPath: intake.folder_path,
      completedAt: isoTime(submission.completed_at as number),
      files: files.map((file) => ({ ...toEventFile(file), ...fieldOf(fields, file) })),
      request: request && toSummary(request),
      submitter: submission.email === null ? undefined : { email: submission.email },
      answers: asks ? fromJson(submission.answers) : undefined,
      responses: hasResponses ? responsesOf(submission) : undefined,
    },
    ...origin,
    source: 'intake',
    // The later events go only to endpoints that name them.
    linkedWebhookId: (type === 'intake.completed' && intake.webhook_id) || undefined,
  });
}
