import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import { detachedDriver, type RunQuery } from '../detached-driver.ts';
import type { Tables } from '../tables/index.ts';

/** A Kysely that only builds SQLite queries, and hands each to `run`. */
export function kyselyHandle(run: RunQuery): Kysely<Tables> {
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createDriver: () => detachedDriver(run),
    },
  });
}
