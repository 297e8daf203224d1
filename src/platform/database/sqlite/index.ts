import { once } from 'node:events';
import { closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import type { CompiledQuery, QueryResult } from 'kysely';
import { startWorker } from '../../descriptors.ts';
import { UnavailableError } from '../../failures.ts';
import { builtFile } from '../../package-root.ts';
import { type Database, type Executor, isRead, type PreparedStatement } from '../database.ts';
import { Connection, createPrivately } from './connection.ts';
import { kyselyHandle } from './kysely-handle.ts';
import { Writer } from './writer.ts';

export interface SqliteDatabase extends Database {
  /** Writes a consistent copy to `path`, replacing any file there. Blocks until it is durable. */
  snapshot(path: string): void;
  /** Rewrites the file and empties its log, so that neither holds anything deleted. Writes wait, and reads go on. */
  vacuum(): Promise<void>;
}

/** For a file that nothing is writing, such as a snapshot. It is left exactly as it is. */
export function readSqlite(path: string): Executor & { close(): void } {
  const connection = new Connection(path);
  return {
    kind: 'sqlite',
    query: kyselyHandle((query) => connection.execute(query)),
    runPrepared: async <Row>({ sql }: PreparedStatement, parameters: unknown[]) =>
      connection.execute<Row>({ sql, parameters }).rows,
    close: () => connection.close(),
  };
}

export function openSqlite(path: string): SqliteDatabase {
  createPrivately(path);
  // Reads share it: a connection of their own would lose its cache of pages at every commit.
  const connection = new Connection(path);
  for (const pragma of [
    'journal_mode = wal',
    'synchronous = full',
    // On macOS a plain fsync leaves the bytes in the drive's cache. Node's own syncs already go further.
    'fullfsync = on',
    'temp_store = memory',
    'secure_delete = on',
    // Busy pages are written again and again, so fewer checkpoints copy far fewer of them.
    'wal_autocheckpoint = 4000',
  ]) {
    connection.run(`pragma ${pragma}`);
  }
  connection.run(`pragma journal_size_limit = ${32 * 1024 ** 2}`);
  const writer = new Writer(connection);
  let closed = false;

  const checkUsable = (): void => {
    if (closed) throw new UnavailableError('The database is closed.');
    if (writer.busy) throw new Error('Inside a transaction, use its own handle and not the database.');
  };

  return {
    kind: 'sqlite',
    query: kyselyHandle(<Row>(query: CompiledQuery): QueryResult<Row> | Promise<QueryResult<Row>> => {
      checkUsable();
      return isRead(query)
        ? connection.execute<Row>(query)
        : writer.transaction(async () => connection.execute<Row>(query));
    }),
    async runPrepared<Row>(statement: PreparedStatement, parameters: unknown[]): Promise<Row[]> {
      checkUsable();
      return statement.isRead
        ? connection.execute<Row>({ sql: statement.sql, parameters }).rows
        : writer.transaction((tx) => tx.runPrepared(statement, parameters));
    },
    async transaction(work) {
      checkUsable();
      return writer.transaction(work);
    },
    snapshot(target) {
      const unfinished = `${target}.partial`;
      rmSync(unfinished, { force: true });
      createPrivately(unfinished);
      // A migration asks from inside its transaction, where SQLite would refuse.
      const reader = new Connection(path);
      try {
        reader.run('vacuum into ?', unfinished);
      } finally {
        reader.close();
      }
      const descriptor = openSync(unfinished, 'r+');
      fsyncSync(descriptor);
      closeSync(descriptor);
      renameSync(unfinished, target);
    },
    vacuum: () =>
      writer.whilePaused(async () => {
        await once(startWorker(builtFile('server/vacuum-thread.js'), { workerData: path }), 'exit');
      }),
    async close() {
      if (closed) return;
      closed = true;
      await writer.close();
    },
  };
}
