import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('intake_tokens', 'predates_password', 'integer');
  await schema.addColumn('intake_uploads', 'fingerprint', 'text?');
}
