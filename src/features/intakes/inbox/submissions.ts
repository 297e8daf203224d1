import { notFound } from '../../../contract/errors.ts';
import type { Submission, SubmissionQuery } from '../../../contract/intakes/inbox.ts';
import type { SubmissionFile } from '../../../contract/intakes/visitor.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { newestFirst } from '../newest-first.ts';
import { eraseSubmission } from '../remove-submission.ts';
import { erasureTime } from '../retention.ts';
import { filesOfSubmission, filesOfSubmissions } from '../submission-files.ts';

function toSubmission(intake: IntakeRow, row: SubmissionRow, files: SubmissionFile[] = []): Submission {
  return {
    id: row.id,
    intakeId: intake.id,
    status: row.completed_at === null ? 'not_submitted' : 'submitted',
    submitterEmail: row.email,
    answers: fromJson(row.answers),
    files,
    createdAt: isoTime(row.created_at),
    completedAt: isoTime(row.completed_at),
    deletesAt: isoTime(erasureTime(intake, row)),
  };
}

export function findSubmission(
  db: Executor,
  intakeId: string,
  id: string,
): Promise<SubmissionRow | undefined> {
  return db.query
    .selectFrom('intake_submissions')
    .selectAll()
    .where('id', '=', id)
    .where('intake_id', '=', intakeId)
    .executeTakeFirst();
}

export async function getSubmission(
  { db, clock }: Services,
  intake: IntakeRow,
  id: string,
): Promise<Submission> {
  const row = await findSubmission(db, intake.id, id);
  if (row === undefined) throw notFound('submission');
  return toSubmission(intake, row, await filesOfSubmission(db, intake, row, clock.now()));
}

export async function listSubmissions(
  { db, clock }: Services,
  intake: IntakeRow,
  { status, ...page }: SubmissionQuery,
): Promise<Page<Submission>> {
  let rows = db.query
    .selectFrom('intake_submissions')
    .selectAll()
    .where('intake_id', '=', intake.id)
    .where('has_uploads', '=', 1);
  if (status !== undefined) rows = rows.where('completed_at', status === 'submitted' ? 'is not' : 'is', null);
  const { items, nextCursor } = await newestFirst(rows, 'id', page);
  const files = await filesOfSubmissions(db, intake, items, clock.now());
  return { items: items.map((row) => toSubmission(intake, row, files.get(row.id))), nextCursor };
}

/** Newest first, a page in memory at a time. */
export async function* allSubmissions(
  services: Services,
  intake: IntakeRow,
  status?: Submission['status'],
): AsyncGenerator<Submission> {
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page<Submission> = await listSubmissions(services, intake, { limit: 100, cursor, status });
    yield* page.items;
    cursor = page.nextCursor;
  }
}

export function deleteSubmission(
  services: Services,
  member: Member,
  intakeId: string,
  id: string,
): Promise<void> {
  return services.db.transaction(async (tx) => {
    const intake = await lockOwnIntake(tx, member, intakeId);
    const submission = await findSubmission(tx, intakeId, id);
    if (submission === undefined) throw notFound('submission');
    await eraseSubmission(services, tx, submission);
    await auditIntake(services, tx, member, intake, 'submission.erased', 'Erased a submission to');
  });
}
