import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from 'kysely';
import type pg from 'pg';
import { checkParameters } from '../codec.ts';
import type { Tables } from '../tables/index.ts';

const WRITES = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE']);

type Run = (query: CompiledQuery) => Promise<pg.QueryResult>;

/** A Kysely that hands each statement to `run`, and leaves connections and transactions to the caller. */
export function createQueryBuilder(run: Run): Kysely<Tables> {
  return build(run, checkParameters);
}

function build(run: Run, check?: typeof checkParameters): Kysely<Tables> {
  const connection: DatabaseConnection = {
    async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
      check?.(query.parameters);
      const { command, rowCount, rows } = await run(query);
      return { rows: rows ?? [], numAffectedRows: WRITES.has(command) ? BigInt(rowCount ?? 0) : undefined };
    },
    streamQuery(): never {
      throw new Error('Read large results a page at a time.');
    },
  };
  const nothing = async (): Promise<void> => {};
  const refuse = (): never => {
    throw new Error('Use Database.transaction.');
  };
  const driver: Driver = {
    init: nothing,
    acquireConnection: async () => connection,
    releaseConnection: nothing,
    beginTransaction: refuse,
    commitTransaction: refuse,
    rollbackTransaction: refuse,
    destroy: nothing,
  };
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      // Kysely's own queries bind booleans, which ours may not.
      createIntrospector: () => new PostgresIntrospector(build(run)),
    },
  });
}
