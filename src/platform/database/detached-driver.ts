import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';

export type RunQuery = <Row>(query: CompiledQuery) => QueryResult<Row> | Promise<QueryResult<Row>>;

function unsupported(): never {
  throw new Error('Use Database.transaction, and page through rows instead of streaming them.');
}

/** A Kysely driver that hands each statement to `run`, and leaves connections and transactions to the caller. */
export function detachedDriver(run: RunQuery): Driver {
  const connection: DatabaseConnection = {
    executeQuery: async (query) => run(query),
    streamQuery: unsupported,
  };
  const nothing = async (): Promise<void> => {};
  return {
    init: nothing,
    acquireConnection: async () => connection,
    releaseConnection: nothing,
    beginTransaction: unsupported,
    commitTransaction: unsupported,
    rollbackTransaction: unsupported,
    destroy: nothing,
  };
}
