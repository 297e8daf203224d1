/** Where each request stands. Nothing of that is stored with it, so the board cannot disagree with the inbox. */
import { type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { notFound } from '../../../contract/errors.ts';
import {
  type IntakeRequest,
  REQUEST_FILTERS,
  type RequestCounts,
  type RequestFilter,
  type RequestFilterQuery,
  type RequestQuery,
  type RequestStatus,
} from '../../../contract/intakes/requests.ts';
import { roleCan } from '../../../contract/roles.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { nameContains } from '../../../platform/database/name-keys.ts';
import type {
  IntakeMailRow,
  IntakeRequestRow,
  IntakeRow,
} from '../../../platform/database/tables/intakes.ts';
import type { CsvRow } from '../../../platform/http/csv.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { newestFirst } from '../newest-first.ts';
import { linkOf } from './links.ts';

export interface BoardRow extends IntakeRequestRow {
  status: RequestStatus;
  submission_id: string | null;
  completed_at: number | null;
  mail_kind: 'link' | 'reminder' | 'review' | null;
  mail_status: IntakeMailRow['status'] | null;
  mail_error: string | null;
  mailed_at: number | null;
}

type BoardQuery = SelectQueryBuilder<{ board: BoardRow }, 'board', object>;

export const OWING: readonly RequestStatus[] = ['not_opened', 'in_progress', 'changes_requested'];

/** To be narrowed by the caller. */
export function board(db: Executor, intakeId: string): BoardQuery {
  const rows = sql<BoardRow>`(
    select request.*, submission.completed_at,
      case
        when request.revoked_at is not null then 'revoked'
        when submission.review_status in ('changes_requested', 'approved') then submission.review_status
        when submission.completed_at is not null then 'submitted'
        when submission.has_uploads = 1 or request.opened_at is not null then 'in_progress'
        else 'not_opened'
      end as status,
      case when submission.has_uploads = 1 then submission.id end as submission_id,
      mail.kind as mail_kind, mail.status as mail_status, mail.error as mail_error, mail.created_at as mailed_at
    from intake_requests as request
      left join intake_submissions as submission on submission.request_id = request.id
      left join intake_mails as mail on mail.id = request.mail_id
    where request.intake_id = ${intakeId})`;
  return db.query.selectFrom(rows.as('board')) as unknown as BoardQuery;
}

export function boardRows(db: Executor, intakeId: string, ids: string[]): Promise<BoardRow[]> {
  return board(db, intakeId).selectAll().where('id', 'in', ids).execute();
}

function matches(filter: RequestFilter, now: number): RawBuilder<SqlBool> {
  const owes = sql`status in (${sql.join(OWING)})`;
  if (filter === 'overdue') return sql`${owes} and due_at <= ${now}`;
  if (filter === 'mail_failed') return sql`${owes} and mail_status = 'failed'`;
  return sql`status = ${filter}`;
}

function narrowed({ db, clock }: Services, intake: IntakeRow, { status, q }: RequestFilterQuery): BoardQuery {
  let rows = board(db, intake.id);
  for (const word of q?.match(/[^\s,]+/g) ?? []) rows = rows.where(nameContains(db, word));
  return status === undefined ? rows : rows.where(matches(status, clock.now()));
}

export function toRequest(
  services: Services,
  member: Member,
  intake: IntakeRow,
  row: BoardRow,
): IntakeRequest {
  // Whoever has the link can add and remove files, which a viewer may not.
  const showsLink = row.revoked_at === null && roleCan(member.role, 'intake:manage');
  const { mail_kind: kind, mail_status: mailStatus, mail_error: error, mailed_at: mailedAt } = row;
  return {
    id: row.id,
    intakeId: intake.id,
    email: row.email,
    name: row.name,
    reference: row.reference,
    language: row.language,
    url: showsLink ? linkOf(services, intake, row) : null,
    status: row.status,
    overdue: OWING.includes(row.status) && row.due_at !== null && row.due_at <= services.clock.now(),
    dueAt: isoTime(row.due_at),
    submissionId: row.submission_id,
    openedAt: isoTime(row.opened_at),
    completedAt: isoTime(row.completed_at),
    remindersStopped: row.reminders_stopped_at !== null,
    lastMail:
      kind && mailStatus && mailedAt
        ? {
            kind,
            status: mailStatus === 'sending' ? 'queued' : mailStatus,
            error,
            timestamp: isoTime(mailedAt),
          }
        : null,
    createdAt: isoTime(row.created_at),
  };
}

export async function getBoardRow(db: Executor, intakeId: string, id: string): Promise<BoardRow> {
  const [row] = await boardRows(db, intakeId, [id]);
  if (row === undefined) throw notFound('request');
  return row;
}

export async function listRequests(
  services: Services,
  member: Member,
  intake: IntakeRow,
  query: RequestQuery,
): Promise<Page<IntakeRequest>> {
  const page = await newestFirst(narrowed(services, intake, query).selectAll(), 'id', query);
  return { ...page, items: page.items.map((row) => toRequest(services, member, intake, row)) };
}

export async function countRequests(
  services: Services,
  intake: IntakeRow,
  q?: string,
): Promise<RequestCounts> {
  const now = services.clock.now();
  const counted = REQUEST_FILTERS.map((filter) =>
    sql<number>`count(case when ${matches(filter, now)} then 1 end)`.as(filter),
  );
  const { total, ...counts } = await narrowed(services, intake, { q })
    .select([sql<number>`count(*)`.as('total'), ...counted])
    .executeTakeFirstOrThrow();
  return { total, counts };
}

const STATUS_WORDS: Record<RequestStatus, string> = {
  not_opened: 'Not opened',
  in_progress: 'Midway',
  submitted: 'Sent',
  changes_requested: 'Must change',
  approved: 'Approved',
  revoked: 'Revoked',
};

/** With each link, for those who send them from a mail program of their own. */
export async function* requestRows(
  services: Services,
  member: Member,
  intake: IntakeRow,
  filter: RequestFilterQuery,
): AsyncGenerator<CsvRow> {
  yield [
    'Email',
    'Name',
    'Reference',
    'Language',
    'Due',
    'Status',
    'Overdue',
    'Submitted',
    'Link',
    'Request',
  ];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page = await listRequests(services, member, intake, { ...filter, limit: 200, cursor });
    for (const {
      email,
      name,
      reference,
      language,
      dueAt,
      status,
      overdue,
      completedAt,
      url,
      id,
    } of page.items)
      yield [
        email,
        name,
        reference,
        language,
        dueAt,
        STATUS_WORDS[status],
        overdue ? 'Yes' : 'No',
        completedAt,
        url,
        id,
      ];
    cursor = page.nextCursor;
  }
}
