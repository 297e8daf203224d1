import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('upload_sessions', {
    id: 'text',
    workspace_id: 'text',
    project_id: 'text',
    file_id: 'text',
    uploaded_via: 'text',
    status: 'text',
    original_name: 'text',
    metadata: 'text?',
    extension: 'text',
    is_public: 'integer',
    expected_mime: 'text',
    expected_sha256: 'text?',
    size_bytes: 'integer',
    blob_key: 'text?',
    sha256: 'text?',
    lacks_signature: 'integer',
    content_fault: 'text?',
    charset: 'text?',
    scan_errors: 'integer',
    failure_reason: 'text?',
    expires_at: 'integer',
    lapses_at: 'integer?',
    leases: 'integer',
    leased_until: 'integer',
    resumable_offset: 'integer',
    resumable_writer: 'text?',
    queued_at: 'integer?',
    bytes_kept_until: 'integer?',
    created_at: 'integer',
    ended_at: 'integer?',
  });
  await schema.createIndex('upload_sessions_live', 'upload_sessions', ['workspace_id', 'project_id'], {
    where: 'ended_at is null',
  });
  await schema.createIndex('upload_sessions_failed', 'upload_sessions', ['project_id', 'id'], {
    where: 'failure_reason is not null',
  });
  for (const column of ['lapses_at', 'queued_at', 'bytes_kept_until', 'ended_at']) {
    await schema.createIndex(`upload_sessions_by_${column}`, 'upload_sessions', [column], {
      where: `${column} is not null`,
    });
  }

  await schema.createTable(
    'upload_parts',
    {
      upload_id: 'text',
      start_offset: 'integer',
      blob_key: 'text',
      size_bytes: 'integer',
      sha256: 'text?',
    },
    ['upload_id', 'start_offset'],
  );

  await schema.createTable(
    'idempotency_keys',
    {
      api_key_id: 'text',
      key: 'text',
      request_hash: 'text?',
      uploads: 'text',
      succeeded: 'integer',
      running_until: 'integer',
      expires_at: 'integer',
    },
    ['api_key_id', 'key'],
  );
  await schema.createIndex('idempotency_keys_by_expiry', 'idempotency_keys', ['expires_at']);
}
