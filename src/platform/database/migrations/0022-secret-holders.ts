import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('secret_holders', {
    id: 'text',
    server: 'text',
    key_id: 'text',
    expires_at: 'integer',
  });
}
