import { notFound } from '../../../contract/errors.ts';
import type { VisitorSubmission } from '../../../contract/intakes/visitor.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { eraseUpload } from '../remove-submission.ts';
import { requestOf, toSummary } from '../requests/links.ts';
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
    const { submission } = await lockVisit(services, tx, visit);
    const upload = (await uploadsOf(tx, submission.id)).find(({ file_id }) => file_id === fileId);
    if (upload === undefined) throw notFound('file');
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
    files: await filesOfSubmission(db, intake, submission, clock.now()),
    deletedFileCount: (await deletedFileCounts(db, [submission.id], clock.now())).get(submission.id) ?? 0,
    expiresAt: isoTime(submission.token_expires_at),
    completedAt: isoTime(submission.completed_at),
  };
}
