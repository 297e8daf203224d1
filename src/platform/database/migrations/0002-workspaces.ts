import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('workspaces', {
    id: 'text',
    name: 'text',
    plan: 'text',
    limit_overrides: 'text',
    created_at: 'integer',
  });

  await schema.createTable('projects', {
    id: 'text',
    workspace_id: 'text',
    name: 'text',
    cors_origins: 'text',
    retention_days: 'integer?',
    created_at: 'integer',
    updated_at: 'integer',
    deleted_at: 'integer?',
    purged_at: 'integer?',
  });
  await schema.createIndex('projects_by_workspace', 'projects', ['workspace_id', 'id']);
  await schema.createTable(
    'refused_origins',
    { project_id: 'text', origin: 'text', last_seen_at: 'integer' },
    ['project_id', 'origin'],
  );

  await schema.createTable('api_keys', {
    id: 'text',
    workspace_id: 'text',
    name: 'text',
    prefix: 'text',
    secret_hash: 'text',
    permissions: 'text',
    project_ids: 'text?',
    created_at: 'integer',
    last_used_at: 'integer?',
    revoked_at: 'integer?',
  });
  await schema.createIndex('api_keys_by_secret', 'api_keys', ['secret_hash'], { unique: true });
  await schema.createIndex('api_keys_by_workspace', 'api_keys', ['workspace_id', 'id']);

  await schema.createTable(
    'usage_days',
    {
      workspace_id: 'text',
      day: 'integer',
      project_id: 'text',
      attempts: 'integer',
      uploads: 'integer',
      bytes: 'integer',
    },
    ['workspace_id', 'day', 'project_id'],
  );
  await schema.createIndex('usage_days_by_day', 'usage_days', ['day']);
  await schema.createTable(
    'storage_totals',
    { workspace_id: 'text', project_id: 'text', files: 'integer', bytes: 'integer' },
    ['workspace_id', 'project_id'],
  );

  await schema.createTable('audit_entries', {
    id: 'text',
    workspace_id: 'text',
    actor_id: 'text?',
    actor_label: 'text',
    address: 'text?',
    action: 'text',
    target_id: 'text?',
    summary: 'text',
    created_at: 'integer',
  });
  await schema.createIndex('audit_entries_by_age', 'audit_entries', ['created_at']);
}
