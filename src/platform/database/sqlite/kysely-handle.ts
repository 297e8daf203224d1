import {
  type CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Tables } from '../tables/index.ts';

export type RunQuery = <Row>(query: CompiledQuery) => QueryResult<Row> | Promise<QueryResult<Row>>;

function unsupported(): never {
  throw new Error('Use Database.transaction, and page through rows instead of streaming them.');
}

/** A Kysely that only builds SQLite queries, and hands each to `run`. */
export function kyselyHandle(run: RunQuery): Kysely<Tables> {
  const connection: DatabaseConnection = {
    executeQuery: async (query) => run(query),
    streamQuery: unsupported,
  };
  const nothing = async (): Promise<void> => {};
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createDriver: () => ({
        init: nothing,
        acquireConnection: async () => connection,
        releaseConnection: nothing,
        beginTransaction: unsupported,
        commitTransaction: unsupported,
        rollbackTransaction: unsupported,
        destroy: nothing,
      }),
    },
  });
}
