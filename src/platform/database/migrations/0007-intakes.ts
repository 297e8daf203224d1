import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('intakes', {
    id: 'text',
    workspace_id: 'text',
    project_id: 'text',
    slug: 'text',
    name: 'text',
    state: 'text',
    access_mode: 'text',
    password_hash: 'text?',
    allowed_emails: 'text',
    folder_path: 'text',
    upload_fields: 'text',
    retired_fields: 'text',
    expires_at: 'integer?',
    max_file_size: 'integer?',
    max_submissions: 'integer?',
    retention_days: 'integer?',
    unsubmitted_days: 'integer',
    unsubmitted_bytes: 'integer',
    branding: 'text',
    logo_digest: 'text?',
    questions: 'text',
    webhook_id: 'text?',
    notify_owner: 'integer',
    created_by: 'text',
    submission_count: 'integer',
    last_submission_at: 'integer?',
    created_at: 'integer',
    updated_at: 'integer',
    deleted_at: 'integer?',
  });
  await schema.createIndex('intakes_by_slug', 'intakes', ['slug'], { unique: true });
  await schema.createIndex('intakes_by_workspace', 'intakes', ['workspace_id', 'id']);
  await schema.createIndex('intakes_by_project', 'intakes', ['project_id', 'id']);

  await schema.createTable('intake_logos', { intake_id: 'text', content_type: 'text', base64: 'text' }, [
    'intake_id',
  ]);

  await schema.createTable('intake_submissions', {
    id: 'text',
    intake_id: 'text',
    email: 'text?',
    answers: 'text',
    has_uploads: 'integer',
    created_at: 'integer',
    active_at: 'integer',
    completed_at: 'integer?',
  });
  await schema.createIndex('intake_submissions_listed', 'intake_submissions', [
    'intake_id',
    'has_uploads',
    'id',
  ]);
  await schema.createIndex('intake_submissions_by_age', 'intake_submissions', [
    'intake_id',
    'completed_at',
    'active_at',
  ]);
  await schema.createIndex('intake_submissions_by_email', 'intake_submissions', ['intake_id', 'email'], {
    where: 'email is not null',
  });

  await schema.createTable(
    'intake_tokens',
    { token_hash: 'text', submission_id: 'text', expires_at: 'integer' },
    ['token_hash'],
  );
  await schema.createIndex('intake_tokens_by_submission', 'intake_tokens', ['submission_id']);
  await schema.createIndex('intake_tokens_by_expiry', 'intake_tokens', ['expires_at']);

  await schema.createTable(
    'intake_uploads',
    {
      upload_id: 'text',
      file_id: 'text',
      intake_id: 'text',
      submission_id: 'text',
      field_id: 'text',
      field_key: 'text',
      field_label: 'text',
      submitted: 'integer',
    },
    ['upload_id'],
  );
  await schema.createIndex('intake_uploads_by_submission', 'intake_uploads', ['submission_id', 'upload_id']);
  await schema.createIndex('intake_uploads_by_intake', 'intake_uploads', ['intake_id', 'upload_id']);
  await schema.createIndex('intake_uploads_by_submitted', 'intake_uploads', ['intake_id', 'submitted']);

  await schema.createTable(
    'intake_codes',
    {
      intake_id: 'text',
      email: 'text',
      mail_id: 'text',
      wrong_tries: 'integer',
      expires_at: 'integer',
    },
    ['intake_id', 'email'],
  );
  await schema.createIndex('intake_codes_by_expiry', 'intake_codes', ['expires_at']);

  await schema.createTable('intake_mails', {
    id: 'text',
    intake_id: 'text',
    kind: 'text',
    recipient: 'text',
    status: 'text',
    sender: 'text?',
    error: 'text?',
    submission_id: 'text?',
    created_at: 'integer',
    kept_until: 'integer',
  });
  await schema.createIndex('intake_mails_by_intake', 'intake_mails', ['intake_id', 'id']);
  await schema.createIndex('intake_mails_by_recipient', 'intake_mails', ['intake_id', 'recipient']);
  await schema.createIndex('intake_mails_by_expiry', 'intake_mails', ['kept_until']);
}
