import { type RawBuilder, sql } from 'kysely';
import type { Database, Transaction } from './database.ts';
import type { Tables } from './tables/index.ts';

/** Small enough that uploads, which share the writer, hardly notice one. */
export const BATCH_SIZE = 200;

/** Repeats `work`, a transaction each time, for as long as it says that it handled a full batch. */
export async function inBatches(db: Database, work: (tx: Transaction) => Promise<number>): Promise<void> {
  while ((await db.transaction(work)) >= BATCH_SIZE);
}

async function deleteWhere(db: Database, table: keyof Tables, matches: RawBuilder<unknown>): Promise<void> {
  const rowId = sql.raw(db.kind === 'sqlite' ? 'rowid' : 'ctid');
  const batch = sql`select ${rowId} from ${sql.table(table)} where ${matches} limit ${BATCH_SIZE}`;
  const inBatch = db.kind === 'sqlite' ? sql`in (${batch})` : sql`= any(array(${batch}))`;
  const statement = sql`delete from ${sql.table(table)} where ${rowId} ${inBatch} and ${matches}`;
  await inBatches(db, async (tx) => Number((await statement.execute(tx.query)).numAffectedRows ?? 0));
}

/** Applies a table's retention: removes the rows whose indexed time column is at or before `time`. */
export function deleteOlderThan<Table extends keyof Tables>(
  db: Database,
  table: Table,
  column: keyof Tables[Table] & string,
  time: number,
): Promise<void> {
  return deleteWhere(db, table, sql`${sql.ref(column)} <= ${time}`);
}

/** Removes the rows whose indexed column holds `id`. */
export function deleteRowsOf<Table extends keyof Tables>(
  db: Database,
  table: Table,
  column: keyof Tables[Table] & string,
  id: string,
): Promise<void> {
  return deleteWhere(db, table, sql`${sql.ref(column)} = ${id}`);
}
