import { notFound } from '../../contract/errors.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';

const selectSession = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('upload_sessions').selectAll().where('id', '=', id),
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

export function requireSession(session: SessionRow | undefined, scope?: Scope): SessionRow {
  if (session === undefined || (scope && !inScope(scope, session))) throw notFound('upload session');
  return session;
}

type SessionChange = Partial<SessionRow> & { id: string };
const updates = new Map<string, (db: Executor, change: SessionChange) => Promise<unknown>>();

/** Changes a locked session. One statement is prepared for each set of columns. */
export async function updateSession(
  tx: Transaction,
  session: SessionRow,
  change: Partial<SessionRow>,
): Promise<SessionRow> {
  const columns = Object.keys(change).join();
  let update = updates.get(columns);
  if (update === undefined) {
    update = prepared((db, { id, ...values }: SessionChange) =>
      db.query.updateTable('upload_sessions').set(values).where('id', '=', id),
    );
    updates.set(columns, update);
  }
  await update(tx, { ...change, id: session.id });
  return { ...session, ...change };
}
