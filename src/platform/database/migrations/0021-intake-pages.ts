import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('intakes', 'language', 'text?');
  await schema.addColumn('intakes', 'embed_origins', 'text?');

  await schema.addColumn('intakes', 'folder_per_submission', 'integer');
  await schema.addColumn('intake_submissions', 'folder_name', 'text?');
  await schema.createIndex('folders_by_name_anywhere', 'folders', ['name_hash', 'project_id']);

  await schema.createTable('intake_templates', {
    id: 'text',
    workspace_id: 'text',
    name: 'text',
    settings: 'text',
    logo: 'text?',
    created_at: 'integer',
  });
  await schema.createIndex('intake_templates_by_workspace', 'intake_templates', ['workspace_id', 'id']);
}
