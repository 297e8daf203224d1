import { type SelectQueryBuilder, sql } from 'kysely';
import { notFound } from '../../../contract/errors.ts';
import type { Submission, SubmissionQuery } from '../../../contract/intakes/inbox.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { newestFirst } from '../newest-first.ts';
import { requestSummaries } from '../requests/links.ts';
import { responsesOf, storedResponses } from '../responses.ts';
import { erasureTime } from '../retention.ts';
import { deletedFileCounts, filesOfSubmissions } from '../submission-files.ts';
import { eraseWithAddress } from './erase-visitor.ts';

async function withFiles(
  { db, clock }: Services,
  intake: IntakeRow,
  rows: SubmissionRow[],
): Promise<Submission[]> {
  const files = await filesOfSubmissions(db, intake, rows, clock.now());
  const deleted = await deletedFileCounts(
    db,
    rows.map(({ id }) => id),
    clock.now(),
  );
  const requests = await requestSummaries(db, rows);
  return rows.map((row) => ({
    id: row.id,
    intakeId: intake.id,
    status: row.completed_at === null ? 'not_submitted' : 'submitted',
    submitterEmail: row.email,
    request: requests.get(row.request_id),
    answers: fromJson(row.answers),
    responses: responsesOf(row),
    responseLabels: Object.fromEntries(storedResponses(row).map(({ key, label }) => [key, label])),
    reviewStatus: row.review_status,
    files: files.get(row.id) ?? [],
    deletedFileCount: deleted.get(row.id) ?? 0,
    createdAt: isoTime(row.created_at),
    completedAt: isoTime(row.completed_at),
    deletesAt: isoTime(erasureTime(intake, row)),
  }));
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

export async function getSubmission(services: Services, intake: IntakeRow, id: string): Promise<Submission> {
  const row = await findSubmission(services.db, intake.id, id);
  const [submission] = await withFiles(services, intake, row ? [row] : []);
  if (submission === undefined) throw notFound('submission');
  return submission;
}

/** The time that the inbox shows. The index `intake_submissions_by_time` has the same expression. */
const SHOWN_TIME = sql<number>`coalesce(completed_at, created_at)`;

function listedRows(
  db: Executor,
  intake: IntakeRow,
  status?: Submission['status'],
): SelectQueryBuilder<Tables, 'intake_submissions', SubmissionRow> {
  const rows = db.query
    .selectFrom('intake_submissions')
    .selectAll()
    .where('intake_id', '=', intake.id)
    .where('has_uploads', '=', 1);
  return status === undefined
    ? rows
    : rows.where('completed_at', status === 'submitted' ? 'is not' : 'is', null);
}

/** Newest first, by when each was submitted or else started. */
export async function listSubmissions(
  services: Services,
  intake: IntakeRow,
  { status, reviewStatus, limit, cursor }: SubmissionQuery,
): Promise<Page<Submission>> {
  const before = readCursor<[number, string]>(cursor, 'number', 'string');
  let query = listedRows(services.db, intake, status);
  if (reviewStatus) query = query.where('review_status', '=', reviewStatus);
  if (before) {
    const [time, id] = before;
    query = query
      .where(SHOWN_TIME, '<=', time)
      .where((where) => where(SHOWN_TIME, '<', time).or('id', '<', id));
  }
  const rows = await query
    .orderBy(SHOWN_TIME, 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  const page = toPage(
    rows,
    limit,
    (row) => [row.completed_at ?? row.created_at, row.id],
    (row) => row,
  );
  return { ...page, items: await withFiles(services, intake, page.items) };
}

/** A page in memory at a time. They go by their start, so that one that is submitted meanwhile keeps its place. */
export async function* allSubmissions(
  services: Services,
  intake: IntakeRow,
  status?: Submission['status'],
): AsyncGenerator<Submission> {
  const rows = listedRows(services.db, intake, status);
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page<SubmissionRow> = await newestFirst(rows, 'id', { limit: 100, cursor });
    yield* await withFiles(services, intake, page.items);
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
    await eraseWithAddress(services, tx, submission);
    await auditIntake(services, tx, member, intake, 'submission.erased', 'Erased a submission to');
  });
}
