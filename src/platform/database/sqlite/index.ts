import { once } from 'node:events';
import { closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import type { CompiledQuery, QueryResult } from 'kysely';
import { startWorker } from '../../descriptors.ts';
import { UnavailableError } from '../../failures.ts';
import { builtFile } from '../../package-root.ts';
import type { Database, Executor } from '../database.ts';
import { Connection, createPrivately } from './connection.ts';
import { kyselyHandle } from './kysely-handle.ts';
import { Writer } from './writer.ts';

export interface SqliteDatabase extends Database {
  /** Writes a consistent copy to `path`, replacing any file there. Blocks until it is durable. */
  snapshot(path: string): void;
  /** Rewrites the file and empties its log, so that neither holds anything deleted. Writes wait, and reads go on. */
  vacuum(): Promise<void>;
}

function isRead({ query, sql }: CompiledQuery): boolean {
  return query.kind === 'RawNode' ? /^\s*(?:select|explain)\b/i.test(sql) : query.kind === 'SelectQueryNode';
}

/** For a file that nothing is writing, such as a snapshot. It is left exactly as it is. */
export function readSqlite(path: string): Executor & { close(): void } {
  const connection = new Connection(path);
  return {
    kind: 'sqlite',
    query: kyselyHandle((query) => connection.execute(query)),
    close: () => connection.close(),
  };
}

export function openSqlite(path: string): SqliteDatabase {
  createPrivately(path);
  const writes = new Connection(path);
  for (const pragma of [
    'journal_mode = wal',
    'synchronous = full',
    // On macOS a plain fsync leaves the bytes in the drive's cache. Node's own syncs already go further.
    'fullfsync = on',
    'temp_store = memory',
    'secure_delete = on',
  ]) {
    writes.run(`pragma ${pragma}`);
  }
  writes.run(`pragma journal_size_limit = ${32 * 1024 ** 2}`);
  const reads = new Connection(path);
  const writer = new Writer(writes);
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
        ? reads.execute<Row>(query)
        : writer.transaction(async () => writes.execute<Row>(query));
    }),
    async transaction(work) {
      checkUsable();
      return writer.transaction(work);
    },
    snapshot(target) {
      const unfinished = `${target}.partial`;
      rmSync(unfinished, { force: true });
      createPrivately(unfinished);
      reads.run('vacuum into ?', unfinished);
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
      reads.close();
      await writer.close();
    },
  };
}
