import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('projects', 'image_presets', 'text?');
  await schema.addColumn('projects', 'strip_public_images', 'integer');
  await schema.addColumn('upload_sessions', 'wants_info', 'integer');
  await schema.addColumn('upload_sessions', 'transform', 'text?');
  await schema.addColumn('files', 'info', 'text?');
}
