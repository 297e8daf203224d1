import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('files', {
    id: 'text',
    workspace_id: 'text',
    project_id: 'text',
    folder_id: 'text?',
    name: 'text',
    search_name: 'text',
    original_name: 'text',
    extension: 'text',
    category: 'text',
    blob_key: 'text?',
    size_bytes: 'integer',
    sha256: 'text',
    is_public: 'integer',
    uploaded_via: 'text',
    scanned_by: 'text',
    metadata: 'text?',
    created_at: 'integer',
    updated_at: 'integer',
    deleted_at: 'integer?',
  });
  await schema.createIndex('files_by_age', 'files', ['project_id', 'created_at', 'id'], {
    where: 'deleted_at is null',
  });
  await schema.createIndex('files_deleted', 'files', ['deleted_at'], { where: 'deleted_at is not null' });

  await schema.createTable('folders', {
    id: 'text',
    project_id: 'text',
    parent_id: 'text?',
    name: 'text',
    path: 'text',
    path_hash: 'text',
    created_at: 'integer',
  });
  await schema.createIndex('folders_by_path', 'folders', ['project_id', 'path_hash'], { unique: true });
}
