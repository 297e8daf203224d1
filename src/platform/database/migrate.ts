import { sql } from 'kysely';
import { OperatorError } from '../failures.ts';
import type { Database, Executor } from './database.ts';
import { MIGRATIONS, type Migration } from './migrations/index.ts';
import { SchemaEditor } from './migrations/schema-editor.ts';

export interface MigrateOptions {
  now: number;
  /** Runs before a database that already holds data is changed, with the last migration that it has. */
  beforeUpgrade?(lastApplied: string): void;
  migrations?: Readonly<Record<string, Migration>>;
}

export async function appliedMigrations(db: Executor): Promise<string[]> {
  const lookUp =
    db.kind === 'sqlite'
      ? sql`select 1 from sqlite_master where name = 'migrations'`
      : sql`select 1 from pg_tables where tablename = 'migrations' and schemaname = current_schema()`;
  if ((await lookUp.execute(db.query)).rows.length === 0) return [];
  const rows = await db.query.selectFrom('migrations').select('name').orderBy('name').execute();
  return rows.map((row) => row.name);
}

/** Throws for a database that a newer version has written. */
export function missingMigrations(applied: string[], migrations = MIGRATIONS): [string, Migration][] {
  const unknown = applied.find((name) => !Object.hasOwn(migrations, name));
  if (unknown !== undefined) {
    throw new OperatorError(
      `The database was written by a newer version of Stowage (it has the migration ${unknown}), and was left untouched. Upgrade Stowage.`,
    );
  }
  return Object.entries(migrations).filter(([name]) => !applied.includes(name));
}

/** Applies all that is missing, or nothing. Safe when several processes start at once. */
export async function migrate(db: Database, options: MigrateOptions): Promise<void> {
  const { migrations = MIGRATIONS } = options;
  if (missingMigrations(await appliedMigrations(db), migrations).length === 0) return;

  await db.transaction(async (tx) => {
    await tx.lock('migrations');
    const applied = await appliedMigrations(tx);
    const missing = missingMigrations(applied, migrations);
    const lastApplied = applied.at(-1);
    // Under the lock, so that only one process takes the copy, and before any other has changed the database.
    if (missing.length > 0 && lastApplied !== undefined) options.beforeUpgrade?.(lastApplied);
    for (const [name, up] of missing) {
      await up(new SchemaEditor(tx));
      await tx.query.insertInto('migrations').values({ name, applied_at: options.now }).execute();
    }
  });
}
