import { sql } from 'kysely';
import type pg from 'pg';
import { errorMessage, OperatorError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { checkParameters } from '../codec.ts';
import { type Database, isRead, type PreparedStatement } from '../database.ts';
import { createPool, POOL_SIZE, type Pool } from './pool.ts';
import { createQueryBuilder } from './query-builder.ts';
import { type SettledUrl, settleTls } from './tls.ts';
import { rethrowAsCommitUnknown, retryConflicts, runTransaction } from './transaction.ts';

/** Other connections to the same database use its `url`. */
export interface PostgresDatabase extends Database, SettledUrl {
  readonly isBehindPooler: boolean;
}

interface PostgresOptions {
  url: string;
  log: Logger;
  /** Where to remember that the server's certificate can be verified. */
  dataDir?: string;
}

export async function openPostgres({ url, log, dataDir }: PostgresOptions): Promise<PostgresDatabase> {
  const refuse = (error: unknown): never => {
    const cause = errorMessage((error as Error).cause ?? error);
    throw new OperatorError(`Cannot use the database in STOWAGE_DATABASE_URL${locate(url)}: ${cause}.`);
  };
  const settled = await settleTls(url, dataDir).catch(refuse);
  if (settled.warning !== undefined) log.warn(settled.warning);
  const pool = createPool(settled.url, POOL_SIZE, log);
  const { isBehindPooler } = await examineServer(pool).catch(async (error: unknown) => {
    await pool.close();
    return refuse(error);
  });
  return {
    ...settled,
    isBehindPooler,
    kind: 'postgres',
    query: createQueryBuilder((query) =>
      runAlone(pool, { sql: query.sql, isRead: isRead(query) }, [...query.parameters]),
    ),
    runPrepared: async (statement, parameters) =>
      (await runAlone(pool, statement, checkParameters(parameters), true)).rows,
    transaction: (work) => runTransaction(pool, log, work),
    close: () => pool.close(),
  };
}

/** The statements that would give this role what it lacks to set the database up. */
export async function missingGrants(db: Database): Promise<string[]> {
  const { rows } = await sql<{ statement: string }>`
    select format('GRANT USAGE, CREATE ON SCHEMA %I TO %I', coalesce(current_schema(), 'public'), current_user) as statement
      where has_schema_privilege(current_schema(), 'create') is not true
    union all
    select format('GRANT CREATE ON DATABASE %I TO %I', current_database(), current_user)
      where to_regnamespace('pgboss') is null and not has_database_privilege(current_database(), 'create')
  `.execute(db.query);
  return rows.map(({ statement }) => statement);
}

function runAlone(
  pool: Pool,
  { sql, isRead }: Omit<PreparedStatement, 'givesRows'>,
  parameters: unknown[],
  frequent = false,
): Promise<pg.QueryResult> {
  return retryConflicts(async () => {
    const connection = await pool.connect();
    try {
      return await connection.runAlone(sql, parameters, frequent);
    } catch (error) {
      if (isRead) throw error;
      return rethrowAsCommitUnknown(error);
    } finally {
      connection.release();
    }
  });
}

async function examineServer(pool: Pool): Promise<{ isBehindPooler: boolean }> {
  const connection = await pool.connect();
  const { rows } = await connection.run('show server_encoding').finally(() => connection.release());
  const encoding: string = rows[0].server_encoding;
  // Another encoding would refuse some file names, long after start-up.
  if (encoding !== 'UTF8') throw new Error(`its encoding is ${encoding}; create it with ENCODING 'UTF8'`);
  return { isBehindPooler: connection.isBehindPooler };
}

/** The address alone: a password can be in the query as well as before the host. */
function locate(url: string): string {
  if (!URL.canParse(url)) return '';
  const { host, pathname, searchParams } = new URL(url);
  return pathname.includes('@') ? '' : ` (${searchParams.get('host') ?? host}${pathname})`;
}
