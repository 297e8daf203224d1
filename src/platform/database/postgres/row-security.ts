/**
 * Hosts such as Supabase grant every new table to the roles of a public web API, which reaches them by `SET ROLE`.
 * Row security shuts out any role that is reached that way. The owner, and a role that signs in as itself and was
 * granted the table, are not affected.
 */
import { sql } from 'kysely';
import type { Database, Transaction } from '../database.ts';

/** Supabase's and Neon's. They lose their grants too, since row security does not cover `TRUNCATE`. */
const WEB_ROLES = ['anon', 'authenticated', 'anonymous'];

/** Only the table's owner may do this. It can be repeated. */
export async function protectTable(tx: Transaction, ...qualifiedName: string[]): Promise<void> {
  const table = sql.id(...qualifiedName);
  await sql`alter table ${table} enable row level security;
    drop policy if exists signed_in_roles on ${table};
    create policy signed_in_roles on ${table} using (current_user = session_user)`.execute(tx.query);
  const { rows } = await sql<{ name: string }>`
    select rolname as name from pg_roles where rolname in (${sql.join(WEB_ROLES)}) and rolname <> current_user
  `.execute(tx.query);
  for (const { name } of rows) await sql`revoke all on ${table} from ${sql.id(name)}`.execute(tx.query);
}

/** For a schema whose tables a library makes and upgrades, outside our migrations. */
export async function protectSchema(db: Database, schema: string): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables
    where schemaname = ${schema} and not rowsecurity and pg_has_role(tableowner, 'usage')`.execute(db.query);
  // One at a time: holding one table while waiting for another could deadlock with a worker.
  for (const { name } of rows) await db.transaction((tx) => protectTable(tx, schema, name));
}
