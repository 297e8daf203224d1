import type { CompiledQuery } from 'kysely';
import type pg from 'pg';
import { errorMessage, OperatorError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import type { Database } from '../database.ts';
import { createPool, type Pool } from './pool.ts';
import { createQueryBuilder } from './query-builder.ts';
import { rethrowAsCommitUnknown, retryConflicts, runTransaction } from './transaction.ts';

const POOL_SIZE = 10;

export async function openPostgres({ url, log }: { url: string; log: Logger }): Promise<Database> {
  const pool = createPool(url, POOL_SIZE, log);
  try {
    await checkEncoding(pool);
  } catch (error) {
    await pool.close();
    const cause = errorMessage((error as Error).cause ?? error);
    throw new OperatorError(`Cannot use the database in STOWAGE_DATABASE_URL${locate(url)}: ${cause}.`);
  }
  return {
    kind: 'postgres',
    query: createQueryBuilder((query) => retryConflicts(() => runAlone(pool, query))),
    transaction: (work) => runTransaction(pool, log, work),
    close: () => pool.close(),
  };
}

async function runAlone(pool: Pool, query: CompiledQuery): Promise<pg.QueryResult> {
  const connection = await pool.connect();
  try {
    return await connection.run(query.sql, [...query.parameters]);
  } catch (error) {
    if (query.query.kind === 'SelectQueryNode') throw error;
    return rethrowAsCommitUnknown(error);
  } finally {
    connection.release();
  }
}

/** Another encoding would refuse some file names, long after start-up. */
async function checkEncoding(pool: Pool): Promise<void> {
  const connection = await pool.connect();
  const { rows } = await connection.run('show server_encoding').finally(() => connection.release());
  const encoding: string = rows[0].server_encoding;
  if (encoding !== 'UTF8') throw new Error(`its encoding is ${encoding}; create it with ENCODING 'UTF8'`);
}

/** The address alone: a password can be in the query as well as before the host. */
function locate(url: string): string {
  if (!URL.canParse(url)) return '';
  const { host, pathname } = new URL(url);
  return pathname.includes('@') ? '' : ` (${host}${pathname})`;
}
