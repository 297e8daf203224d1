import { ApiError, notFound } from '../../../contract/errors.ts';
import type { VisitorSubmission } from '../../../contract/intakes/visitor.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { eraseUpload } from '../remove-submission.ts';
import { requestOf, toSummary } from '../requests/links.ts';
import { responsesOf } from '../responses.ts';
import { recordSteps } from '../review/history.ts';
import { deletedFileCounts, filesOfSubmission, uploadsOf } from '../submission-files.ts';
import { lockVisit, type Visit } from './visit.ts';

/** The scope in which to act on an upload, if it is the visitor's own. */
export async function scopeOfOwnUpload(
  { db }: Services,
  { intake, submission }: Visit,
  uploadId: string,
): Promise<Scope> {
  const own = await db.query
    .selectFrom('intake_uploads')
    .select('upload_id')
    .where('upload_id', '=', uploadId)
    .where('submission_id', '=', submission.id)
    .executeTakeFirst();
  if (own === undefined) throw notFound('upload session');
  return { workspaceId: intake.workspace_id };
}

export function takeBackFile(services: Services, visit: Visit, fileId: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const { intake, submission } = await lockVisit(services, tx, visit);
    const upload = (await uploadsOf(tx, submission.id)).find(({ file_id }) => file_id === fileId);
    if (upload === undefined) throw notFound('file');
    if (upload.decision === 'approved')
      throw new ApiError('INVALID_STATE', 'The file is approved, so it cannot be taken back.');
    if (upload.submitted) {
      const now = services.clock.now();
      const file = (await filesOfSubmission(tx, intake, submission, now)).find(
        (shown) => shown.fileId === fileId,
      );
      await recordSteps(tx, submission.id, [{ action: 'taken_back', fileId, fileName: file?.name }], now);
      await tx.query
        .updateTable('intake_submissions')
        .set({ has_removals: 1, active_at: now })
        .where('id', '=', submission.id)
        .execute();
    }
    await eraseUpload(services, tx, upload);
  });
}

export async function readOwnSubmission(
  { db, clock }: Services,
  { intake, submission }: Visit,
): Promise<VisitorSubmission> {
  const request = await requestOf(db, submission);
  return {
    submissionId: submission.id,
    status: submission.completed_at === null ? 'not_submitted' : 'submitted',
    email: submission.email,
    request: request && { ...toSummary(request), language: request.language, dueAt: isoTime(request.due_at) },
    answers: fromJson(submission.answers),
    responses: responsesOf(submission),
    reviewStatus: submission.review_status,
    files: await filesOfSubmission(db, intake, submission, clock.now()),
    deletedFileCount: (await deletedFileCounts(db, [submission.id], clock.now())).get(submission.id) ?? 0,
    expiresAt: isoTime(submission.token_expires_at),
    completedAt: isoTime(submission.completed_at),
  };
}
