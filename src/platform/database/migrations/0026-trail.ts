import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('api_keys', 'expires_at', 'integer?');

  await schema.addColumn('audit_entries', 'times', 'integer?');
  await schema.createIndex('audit_entries_by_actor_id', 'audit_entries', [
    'workspace_id',
    'actor_id',
    'created_at',
    'id',
  ]);

  await schema.createTable('file_events', {
    id: 'text',
    workspace_id: 'text',
    file_id: 'text',
    action: 'text',
    actor_id: 'text?',
    actor_label: 'text?',
    address: 'text?',
    times: 'integer',
    first_at: 'integer',
    last_at: 'integer',
  });
  await schema.createIndex('file_events_by_file', 'file_events', ['file_id', 'first_at', 'id']);
  await schema.createIndex('file_events_by_actor', 'file_events', [
    'workspace_id',
    'actor_id',
    'first_at',
    'id',
  ]);
  await schema.createIndex('file_events_by_age', 'file_events', ['first_at']);

  await schema.addColumn('files', 'quarantined_at', 'integer?');
  await schema.addColumn('files', 'finding', 'text?');
  await schema.createIndex('files_in_quarantine', 'files', ['project_id', 'quarantined_at', 'id'], {
    where: 'quarantined_at is not null',
  });
}
