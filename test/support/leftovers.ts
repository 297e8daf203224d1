import type { Stowage } from './stowage.ts';

/** The tables in which any of these texts stands, in any column. */
export async function tablesHolding(stowage: Stowage, texts: string[]) {
  const tables = await stowage.sql(
    stowage.env.STOWAGE_DATABASE_URL
      ? 'select tablename as name from pg_tables where schemaname = current_schema()'
      : "select name from sqlite_master where type = 'table' and name not like 'sqlite%'",
  );
  const holding: string[] = [];
  for (const { name } of tables) {
    const rows = JSON.stringify(await stowage.sql(`select * from "${name}"`));
    if (texts.some((text) => rows.includes(text))) holding.push(name);
  }
  return holding.sort();
}
