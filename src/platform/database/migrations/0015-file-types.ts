import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('projects', 'extra_extensions', 'text?');
  await schema.addColumn('upload_sessions', 'correct_type', 'integer');
}
