import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('upload_sessions', 'sealed_source', 'text?');
  await schema.createIndex('upload_sessions_to_fetch', 'upload_sessions', ['workspace_id'], {
    where: 'sealed_source is not null',
  });
}
