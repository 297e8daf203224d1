import { type AliasedRawBuilder, sql } from 'kysely';
import { notFound } from '../../../contract/errors.ts';
import type { SessionStatus } from '../../../contract/schemas/uploads.ts';
import type { Flag } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { inScope, type Scope } from '../../../platform/http/routes.ts';
import { isSuspendedSql } from '../../workspaces/index.ts';
import { hasLapsedSql, isLiveSql } from './states.ts';

const selectSession = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('upload_sessions').selectAll().where('id', '=', id),
);

/** For an upload URL, which no key or cookie stands before. */
export const selectSessionToFill = prepared((db, { id }: { id: string }) =>
  db.query
    .selectFrom('upload_sessions')
    .selectAll()
    .select(isSuspendedSql('upload_sessions.workspace_id').as('is_suspended'))
    .where('id', '=', id),
);

const selectSessionForUpdate = prepared((db, { id }: { id: string }) =>
  db.query
    .selectFrom('upload_sessions')
    .selectAll()
    .where('id', '=', id)
    .$if(db.kind === 'postgres', (query) => query.forUpdate()),
);

export const insertSession = prepared((db, row: SessionRow) =>
  db.query.insertInto('upload_sessions').values(row),
);

export async function findSession(db: Executor, id: string): Promise<SessionRow | undefined> {
  return (await selectSession(db, { id }))[0];
}

/** The row as it is now. No other transaction changes it until this one ends. */
export async function lockSession(tx: Transaction, id: string): Promise<SessionRow | undefined> {
  return (await selectSessionForUpdate(tx, { id }))[0];
}

/** Throws 404 for a session that does not exist, or lies outside the scope. */
export function foundIn(scope: Scope | 'any scope', session: SessionRow | undefined): SessionRow {
  if (session && (scope === 'any scope' || inScope(scope, session))) return session;
  throw notFound('upload session');
}

type SessionChange = Partial<SessionRow> & { id: string };
const updates = new Map<string, (db: Executor, change: SessionChange) => Promise<unknown>>();

/** Changes a locked session. One statement is prepared for each set of columns. */
export async function updateSession(
  tx: Transaction,
  session: SessionRow,
  change: Partial<Omit<SessionRow, 'id'>>,
): Promise<SessionRow> {
  const columns = Object.keys(change).join();
  let update = updates.get(columns);
  if (update === undefined) {
    update = prepared((db, { id, ...values }: SessionChange) =>
      db.query.updateTable('upload_sessions').set(values).where('id', '=', id),
    );
    updates.set(columns, update);
  }
  await update(tx, { id: session.id, ...change });
  return { ...session, ...change };
}

export interface SessionSummary
  extends Pick<SessionRow, 'id' | 'original_name' | 'size_bytes' | 'failure_reason'> {
  status: SessionStatus;
  /** It may yet become a file. */
  is_live: Flag;
  /** It failed, and its bytes are kept for a retry. */
  is_kept: Flag;
  /** Set while it is live and its file has not all arrived. */
  awaited_from: string | null;
}

/** What other features may know of sessions, as a table to join under the name `session`. */
export function sessionSummaries(now: number): AliasedRawBuilder<SessionSummary, 'session'> {
  return sql<SessionSummary>`(
    select id, original_name, size_bytes,
      case when ${hasLapsedSql(now)} then 'FAILED' else status end as status,
      case when ${hasLapsedSql(now)} then 'expired: The upload was not finished in time.' else failure_reason end as failure_reason,
      case when ${isLiveSql(now)} then 1 else 0 end as is_live,
      case when bytes_kept_until is null then 0 else 1 end as is_kept,
      case when ${isLiveSql(now)} then sender end as awaited_from
    from upload_sessions
  )`.as('session');
}
