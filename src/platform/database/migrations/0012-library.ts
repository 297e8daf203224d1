import { sql } from 'kysely';
import type { Transaction } from '../database.ts';
import { nameKeys } from '../name-keys.ts';
import type { SchemaEditor } from './schema-editor.ts';

const ROWS_AT_ONCE = 1000;

async function writeNameKeys(tx: Transaction, table: 'files' | 'folders'): Promise<void> {
  for (let after: string | undefined = ''; ; ) {
    const rows: { id: string; name: string }[] = await tx.query
      .selectFrom(table)
      .select(['id', 'name'])
      .where('id', '>', after)
      .orderBy('id')
      .limit(ROWS_AT_ONCE)
      .execute();
    after = rows.at(-1)?.id;
    if (after === undefined) return;
    const values = rows.map(({ id, name }) => {
      const keys = nameKeys(name);
      return sql`(${id}, ${keys.search_name}, ${keys.sort_name})`;
    });
    await sql`
      with keyed (id, search_name, sort_name) as (values ${sql.join(values)})
      update ${sql.table(table)} set search_name = keyed.search_name, sort_name = keyed.sort_name
      from keyed
      where ${sql.table(table)}.id = keyed.id and ${sql.table(table)}.id between ${rows[0]?.id} and ${after}`.execute(
      tx.query,
    );
  }
}

export async function up(schema: SchemaEditor): Promise<void> {
  const { tx } = schema;
  await schema.addColumn('projects', 'public_cache_seconds', 'integer');
  await sql`update projects set public_cache_seconds = 300`.execute(tx.query);

  await schema.addColumn('upload_sessions', 'folder_id', 'text?');

  await schema.createTable('archive_selections', {
    id: 'text',
    file_ids: 'text',
    folder_ids: 'text',
    created_at: 'integer',
  });
  await schema.createIndex('archive_selections_by_age', 'archive_selections', ['created_at']);

  await sql`drop index files_by_folder`.execute(tx.query);
  await sql`drop index folders_by_parent`.execute(tx.query);
  for (const table of ['files', 'folders'] as const) {
    await schema.addColumn(table, 'sort_name', 'text');
    await writeNameKeys(tx, table);
  }
  // A half-done move kept its place in the old order. It starts again, and passes over the files that it has done.
  await sql`update folders set owed_after = null where owed is not null`.execute(tx.query);

  // It holds all that lists filter and sort by, so none reads the table.
  const listed = ['search_name', 'created_at', 'size_bytes', 'category', 'is_public', 'uploaded_via'];
  await schema.createIndex(
    'files_by_folder',
    'files',
    // `deleted_at` is always null, but without it SQLite does not see that the index is enough.
    ['project_id', 'folder_id', 'sort_name', 'id', ...listed, 'deleted_at'],
    { where: 'deleted_at is null' },
  );
  await schema.createIndex('folders_by_parent', 'folders', [
    'project_id',
    'parent_id',
    'sort_name',
    'id',
    'search_name',
  ]);
  await schema.createIndex('folders_by_name', 'folders', ['project_id', 'parent_id', 'name_hash'], {
    unique: true,
  });
}
