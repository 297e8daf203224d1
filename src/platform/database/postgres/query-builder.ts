import {
  type CompiledQuery,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from 'kysely';
import type pg from 'pg';
import { checkParameters } from '../codec.ts';
import { detachedDriver } from '../detached-driver.ts';
import type { Tables } from '../tables/index.ts';

const WRITES = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE']);

type Run = (query: CompiledQuery) => Promise<pg.QueryResult>;

/** A Kysely that only builds PostgreSQL queries, and hands each to `run`. */
export function createQueryBuilder(run: Run): Kysely<Tables> {
  return build(run, checkParameters);
}

function build(run: Run, check?: typeof checkParameters): Kysely<Tables> {
  const driver = detachedDriver(async (query) => {
    check?.(query.parameters);
    const { command, rowCount, rows } = await run(query);
    return { rows: rows ?? [], numAffectedRows: WRITES.has(command) ? BigInt(rowCount ?? 0) : undefined };
  });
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
