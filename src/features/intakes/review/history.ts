import type { ReviewStep } from '../../../contract/intakes/review.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { ReviewStepRow } from '../../../platform/database/tables/intakes.ts';

const MAX_STEPS_SHOWN = 1000;

export type NewStep = Pick<ReviewStep, 'action'> & Partial<Omit<ReviewStep, 'timestamp'>>;

function latestSteps(db: Executor, submissionId: string, limit: number): Promise<ReviewStepRow[]> {
  return db.query
    .selectFrom('intake_review_steps')
    .selectAll()
    .where('submission_id', '=', submissionId)
    .orderBy('position', 'desc')
    .limit(limit)
    .execute();
}

/** The caller holds the intake's lock. */
export async function recordSteps(
  tx: Transaction,
  submissionId: string,
  steps: NewStep[],
  now: number,
): Promise<void> {
  if (steps.length === 0) return;
  const [last] = await latestSteps(tx, submissionId, 1);
  const rows = steps.map(
    (step, at): ReviewStepRow => ({
      submission_id: submissionId,
      position: (last?.position ?? 0) + 1 + at,
      action: step.action,
      file_id: step.fileId ?? null,
      file_name: step.fileName ?? null,
      comment: step.comment ?? null,
      reviewer: step.reviewer ?? null,
      created_at: now,
    }),
  );
  await tx.query.insertInto('intake_review_steps').values(rows).execute();
}

export async function historyOf(db: Executor, submissionId: string): Promise<ReviewStep[]> {
  return (await latestSteps(db, submissionId, MAX_STEPS_SHOWN)).reverse().map((row) => ({
    action: row.action,
    fileId: row.file_id,
    fileName: row.file_name,
    comment: row.comment,
    reviewer: row.reviewer,
    timestamp: isoTime(row.created_at),
  }));
}

/** Also takes the mail about its rejections out of the log. */
export async function forgetHistory(tx: Transaction, intakeId: string, submissionId: string): Promise<void> {
  const steps = tx.query.deleteFrom('intake_review_steps').where('submission_id', '=', submissionId);
  if (Number((await steps.executeTakeFirst()).numDeletedRows) === 0) return;
  await tx.query
    .deleteFrom('intake_mails')
    .where('intake_id', '=', intakeId)
    .where('submission_id', '=', submissionId)
    .where('kind', '=', 'review')
    .execute();
}

/** For an erasure of files, which leaves nothing that was said of them. */
export async function eraseFromReviews(tx: Transaction, fileIds: string[]): Promise<void> {
  if (fileIds.length === 0) return;
  await tx.query
    .updateTable('intake_uploads')
    .set({ comment: null })
    .where('file_id', 'in', fileIds)
    .where('comment', 'is not', null)
    .execute();
  await tx.query
    .updateTable('intake_review_steps')
    .set({ file_name: null, comment: null })
    .where('file_id', 'in', fileIds)
    .execute();
}
