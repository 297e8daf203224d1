import { sql } from 'kysely';
import type { Database, Transaction } from './database.ts';
import type { Tables } from './tables/index.ts';

/** Small enough that uploads, which share the writer, hardly notice one. */
export const BATCH_SIZE = 200;

/** Repeats `work`, a transaction each time, for as long as it says that it handled a full batch. */
export async function inBatches(db: Database, work: (tx: Transaction) => Promise<number>): Promise<void> {
  while ((await db.transaction(work)) >= BATCH_SIZE);
}

/** Applies a table's retention: removes the rows whose indexed time column is at or before `time`. */
export async function deleteOlderThan<Table extends keyof Tables>(
  db: Database,
  table: Table,
  column: keyof Tables[Table] & string,
  time: number,
): Promise<void> {
  const rowId = sql.raw(db.kind === 'sqlite' ? 'rowid' : 'ctid');
  const isOld = sql`${sql.ref(column)} <= ${time}`;
  const batch = sql`select ${rowId} from ${sql.table(table)} where ${isOld} limit ${BATCH_SIZE}`;
  const inBatch = db.kind === 'sqlite' ? sql`in (${batch})` : sql`= any(array(${batch}))`;
  const statement = sql`delete from ${sql.table(table)} where ${rowId} ${inBatch} and ${isOld}`;
  await inBatches(db, async (tx) => Number((await statement.execute(tx.query)).numAffectedRows ?? 0));
}
