import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('files', {
    id: 'text',
    workspace_id: 'text',
    project_id: 'text',
    folder_id: 'text?',
    folder_path: 'text?',
    name: 'text',
    search_name: 'text',
    original_name: 'text',
    extension: 'text',
    category: 'text',
    charset: 'text?',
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
  // Every index slows every upload. This one holds all that lists filter and sort by, so none reads the table.
  await schema.createIndex(
    'files_by_folder',
    'files',
    [
      'project_id',
      'folder_id',
      'search_name',
      'id',
      'created_at',
      'size_bytes',
      'category',
      'is_public',
      'uploaded_via',
      // Always null, but without it SQLite does not see that the index is enough.
      'deleted_at',
    ],
    { where: 'deleted_at is null' },
  );

  await schema.createTable('folders', {
    id: 'text',
    project_id: 'text',
    parent_id: 'text',
    name: 'text',
    search_name: 'text',
    name_hash: 'text',
    owed: 'text?',
    owed_after: 'text?',
    created_at: 'integer',
  });
  await schema.createIndex(
    'folders_by_parent',
    'folders',
    ['project_id', 'parent_id', 'search_name', 'name_hash'],
    {
      unique: true,
    },
  );
  await schema.createIndex('folders_owed', 'folders', ['project_id', 'id'], { where: 'owed is not null' });

  await schema.createTable(
    'thumbnails',
    {
      file_id: 'text',
      variant: 'text',
      blob_key: 'text?',
      size_bytes: 'integer?',
      sha256: 'text?',
      created_at: 'integer',
    },
    ['file_id', 'variant'],
  );
}
