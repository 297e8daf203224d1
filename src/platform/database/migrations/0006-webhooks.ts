import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('webhooks', {
    id: 'text',
    workspace_id: 'text',
    url: 'text',
    description: 'text',
    events: 'text',
    sources: 'text',
    project_ids: 'text?',
    sealed_secret: 'text',
    previous_sealed_secret: 'text?',
    previous_secret_expires_at: 'integer?',
    failing_since: 'integer?',
    last_failed_at: 'integer?',
    disabled_reason: 'text?',
    notice_due_at: 'integer?',
    created_at: 'integer',
    updated_at: 'integer',
    deleted_at: 'integer?',
  });
  await schema.createIndex('webhooks_by_workspace', 'webhooks', ['workspace_id', 'id']);

  const deliveries = 'webhook_deliveries';
  await schema.createTable(deliveries, {
    id: 'text',
    webhook_id: 'text',
    event_id: 'text',
    type: 'text',
    data: 'text',
    status: 'text',
    next_attempt_at: 'integer?',
    leased_by: 'text?',
    attempt_count: 'integer',
    failures: 'integer',
    last_response_status: 'integer?',
    is_erased: 'integer',
    created_at: 'integer',
    ended_at: 'integer?',
  });
  await schema.createIndex('webhook_deliveries_by_age', deliveries, ['webhook_id', 'created_at', 'id']);
  await schema.createIndex('webhook_deliveries_by_status', deliveries, [
    'webhook_id',
    'status',
    'created_at',
    'id',
  ]);
  await schema.createIndex('webhook_deliveries_owed', deliveries, ['webhook_id', 'next_attempt_at'], {
    where: 'next_attempt_at is not null',
  });
  await schema.createIndex('webhook_deliveries_ended', deliveries, ['ended_at'], {
    where: 'ended_at is not null',
  });

  await schema.createTable(
    'webhook_attempts',
    {
      delivery_id: 'text',
      number: 'integer',
      url: 'text',
      request_headers: 'text',
      request_body: 'text',
      response_status: 'integer?',
      response_headers: 'text',
      response_body: 'text',
      is_truncated: 'integer',
      error: 'text?',
      started_at: 'integer',
      duration_ms: 'integer',
    },
    ['delivery_id', 'number'],
  );

  const mentions = 'webhook_mentions';
  await schema.createTable(
    mentions,
    { delivery_id: 'text', subject_id: 'text', project_id: 'text', erase_at: 'integer?' },
    ['delivery_id', 'subject_id'],
  );
  await schema.createIndex('webhook_mentions_by_subject', mentions, ['subject_id']);
  await schema.createIndex('webhook_mentions_by_project', mentions, ['project_id'], {
    where: 'erase_at is null',
  });
  await schema.createIndex('webhook_mentions_to_erase', mentions, ['erase_at'], {
    where: 'erase_at is not null',
  });
}
