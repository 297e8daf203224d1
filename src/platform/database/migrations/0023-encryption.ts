import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('data_keys', { id: 'integer', wrapped: 'text', has_plain_blobs: 'integer' });
}
