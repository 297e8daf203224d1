import { sql } from 'kysely';
import { errorCode, errorMessage, OperatorError } from '../failures.ts';
import type { Database, Executor } from './database.ts';
import { MIGRATIONS, type Migration } from './migrations/index.ts';
import { SchemaEditor } from './migrations/schema-editor.ts';

export interface MigrateOptions {
  now: number;
  /** Runs before a database that already holds data is changed, with the last migration that it has. */
  beforeUpgrade?(lastApplied: string): void;
  migrations?: Readonly<Record<string, Migration>>;
}

const OWN_PLACE = 'Give Stowage a database or a schema of its own: see docs/deployment.md.';
const OWN_TABLES =
  'The role in STOWAGE_DATABASE_URL must be allowed to create tables, and must own those of Stowage.';

/** PostgreSQL's codes for a missing privilege, no schema to create in, and a name that is taken. */
const ADVICE: Record<string, string> = { '42501': OWN_TABLES, '3F000': OWN_TABLES, '42P07': OWN_PLACE };

function rethrowWithAdvice(error: unknown): never {
  const advice = ADVICE[errorCode(error) ?? ''];
  throw advice ? new OperatorError(`Cannot set up the database: ${errorMessage(error)}. ${advice}`) : error;
}

export async function hasTable(db: Executor, name: string): Promise<boolean> {
  const lookUp =
    db.kind === 'sqlite'
      ? sql`select 1 from sqlite_master where name = ${name}`
      : sql`select 1 from pg_tables where tablename = ${name} and schemaname = current_schema()`;
  return (await lookUp.execute(db.query)).rows.length > 0;
}

export async function appliedMigrations(db: Executor): Promise<string[]> {
  if (!(await hasTable(db, 'migrations'))) return [];
  // Our first migration makes both.
  if (!(await hasTable(db, 'instance_facts')))
    throw new OperatorError(
      `The database has another application's table "migrations", and was left untouched. ${OWN_PLACE}`,
    );
  const names = db.query.selectFrom('migrations').select('name').orderBy('name');
  const rows = await names.execute().catch(rethrowWithAdvice);
  if (rows.length === 0 && db.kind === 'postgres')
    throw new OperatorError(
      "Row security hides Stowage's tables from the role in STOWAGE_DATABASE_URL. Connect as their owner, or without SET ROLE.",
    );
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

  const upgrading = db.transaction(async (tx) => {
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
  await upgrading.catch(rethrowWithAdvice);
}
