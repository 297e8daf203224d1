import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/platform/database/migrate.ts';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.ts';
import { nameContains } from '../../src/platform/database/name-keys.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { createDatabase } from '../support/services/postgres.ts';
import { log, newFolder, services } from './adapters.ts';

const NUMBERED = 2100;

test('the files and folders of the first release are found without accents, and sort by number', async () => {
  const url = services && (await createDatabase(services.postgresAdminUrl));
  const db = url ? await openPostgres({ url, log }) : openSqlite(join(newFolder(), 'test.db'));
  onTestFinished(() => db.close());
  await migrate(db, { now: 0, migrations: Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 7)) });
  const names = sql`
    with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${sql.lit(NUMBERED)})
    select 'id' || n as id, 'Café ' || n as name, 'café ' || n as search_name from numbers`;
  await db.transaction(async (tx) => {
    await sql`
      insert into files (id, name, search_name, workspace_id, project_id, original_name, extension, category,
        size_bytes, sha256, is_public, uploaded_via, scanned_by, created_at, updated_at)
      select names.*, 'w', 'p', name, 'txt', 'document', 1, '', 0, 'api', '[]', 0, 0 from (${names}) as names`.execute(
      tx.query,
    );
    await sql`
      insert into folders (id, name, search_name, project_id, parent_id, name_hash, created_at)
      select names.*, 'p', 'p', id, 0 from (${names}) as names`.execute(tx.query);
  });

  await migrate(db, { now: 0 });
  for (const table of ['files', 'folders'] as const) {
    const rows = await db.query
      .selectFrom(table)
      .select('name')
      .where(nameContains(db, 'cafe'))
      .orderBy('sort_name')
      .execute();
    expect(rows.map(({ name }) => name)).toEqual(
      Array.from({ length: NUMBERED }, (_, at) => `Café ${at + 1}`),
    );
  }
});
