import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  if (schema.tx.kind === 'sqlite') await schema.addColumn('jobs', 'group_id', 'text?');
  await schema.addColumn('rate_hits', 'taken_at', 'integer');
}
