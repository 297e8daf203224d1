/**
 * A snapshot is a SQLite file with our own schema, whichever database it was taken from. Its tables are found by
 * looking, never listed, so one that a later migration adds is covered.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import type { Settings } from '../../config/settings.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Parameter } from '../../platform/database/codec.ts';
import type { Database, Executor } from '../../platform/database/database.ts';
import { migrate } from '../../platform/database/migrate.ts';
import { MIGRATIONS } from '../../platform/database/migrations/index.ts';
import { releaseClosedFiles } from '../../platform/database/sqlite/connection.ts';
import { openSqlite } from '../../platform/database/sqlite/index.ts';
import type { Closers } from '../closers.ts';
import type { Progress, Storage } from './storage.ts';

/** They describe one running installation, not its data. Jobs are made again from the rows that owe them. */
const NOT_CARRIED_OVER = ['migrations', 'jobs', 'blob_holds', 'secret_holders'];

/** What these hold is made again when it is missing, so a backup leaves out their blobs, and a restore their rows. */
export const CACHE_TABLES = ['derivatives'];

type Row = Record<string, Parameter>;

/** A place for a working snapshot, private, and removed by `closers`. Not in the spool, which a server may sweep. */
export function scratchSnapshotPath({ dataDir }: Settings, closers: Closers): string {
  const directory = mkdtempSync(join(dataDir, 'snapshot-'));
  closers.add(async () => {
    await releaseClosedFiles();
    rmSync(directory, { recursive: true, force: true });
  });
  return join(directory, 'snapshot.db');
}

/** This version's tables with no rows, for looking at their columns. */
export async function emptySnapshot(settings: Settings, closers: Closers): Promise<Executor> {
  const snapshot = openSqlite(scratchSnapshotPath(settings, closers));
  closers.add(() => snapshot.close());
  await migrate(snapshot, { now: Date.now() });
  return snapshot;
}

/** The tables of a snapshot that hold data; with `column`, only those that have it. */
export async function dataTables(snapshot: Executor, column?: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select distinct tables.name from sqlite_master as tables, pragma_table_info(tables.name) as columns
    where tables.type = 'table' and tables.name not like 'sqlite%' and columns.name = coalesce(${column ?? null}, columns.name)
    order by tables.name`.execute(snapshot.query);
  return rows.map(({ name }) => name).filter((name) => !NOT_CARRIED_OVER.includes(name));
}

/** The rows of a snapshot's table, a batch at a time. */
export async function* snapshotRows<Found = Row>(snapshot: Executor, table: string): AsyncGenerator<Found[]> {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const { rows } = await sql<
      Row & { row_number: number }
    >`select rowid as row_number, * from ${sql.table(table)}
      where rowid > ${after} order by rowid limit ${BATCH_SIZE}`.execute(snapshot.query);
    const last = rows.at(-1);
    if (last === undefined) return;
    after = last.row_number;
    yield rows.map(({ row_number: _, ...row }) => row as Found);
  }
}

async function insertRows(db: Executor, table: string, rows: Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).map((column) => sql.ref(column));
  const values = rows.map((row) => sql`(${sql.join(Object.values(row))})`);
  await sql`insert into ${sql.table(table)} (${sql.join(columns)}) values ${sql.join(values)}`.execute(
    db.query,
  );
}

/** Writes the database as it is at one moment to `path`, while servers go on using it. */
export async function takeSnapshot(
  { db, migrations }: Storage,
  path: string,
  progress: Progress,
): Promise<void> {
  if ('snapshot' in db) return db.snapshot(path);

  const snapshot = openSqlite(`${path}.draft`);
  try {
    const applied = Object.entries(MIGRATIONS).filter(([name]) => migrations.includes(name));
    await migrate(snapshot, { now: Date.now(), migrations: Object.fromEntries(applied) });
    const tables = await dataTables(snapshot);
    // This transaction does wait on a file, but it only reads, and so holds up nothing.
    await db.transaction(async (tx) => {
      await sql`set transaction isolation level repeatable read, read only`.execute(tx.query);
      for (const [done, table] of tables.entries()) {
        progress('Reading tables', done, tables.length);
        await sql`delete from ${sql.table(table)}`.execute(snapshot.query);
        await sql`declare remaining cursor for select * from ${sql.table(table)}`.execute(tx.query);
        const fetchBatch = async (): Promise<Row[]> =>
          (await sql<Row>`fetch ${sql.lit(BATCH_SIZE)} from remaining`.execute(tx.query)).rows;
        for (let rows = await fetchBatch(); rows.length > 0; rows = await fetchBatch())
          await insertRows(snapshot, table, rows);
        await sql`close remaining`.execute(tx.query);
      }
    });
    // One plain file with no log beside it, as a snapshot of SQLite is.
    snapshot.snapshot(path);
  } finally {
    await snapshot.close();
    await releaseClosedFiles();
    for (const suffix of ['', '-wal', '-shm']) rmSync(`${path}.draft${suffix}`, { force: true });
  }
}

/** Replaces all the data in `db`, in one transaction, after `checkFirst`. Resolves to the number of rows. */
export async function loadSnapshot(
  snapshot: Executor,
  db: Database,
  { checkFirst, progress }: { checkFirst(tx: Executor): Promise<void>; progress: Progress },
): Promise<number> {
  const tables = await dataTables(snapshot);
  return db.transaction(async (tx) => {
    await tx.lock('migrations');
    await checkFirst(tx);
    let count = 0;
    for (const [done, table] of tables.entries()) {
      progress('Loading tables', done, tables.length);
      await sql`delete from ${sql.table(table)}`.execute(tx.query);
      if (CACHE_TABLES.includes(table)) continue;
      for await (const rows of snapshotRows(snapshot, table)) {
        await insertRows(tx, table, rows);
        count += rows.length;
      }
    }
    return count;
  });
}
