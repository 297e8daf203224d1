import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('intakes', 'reply_to', 'text?');
  await schema.addColumn('intakes', 'reminders', 'text?');

  await schema.createTable('intake_requests', {
    id: 'text',
    intake_id: 'text',
    email: 'text',
    name: 'text?',
    reference: 'text?',
    language: 'text?',
    search_name: 'text',
    link_salt: 'text',
    sender: 'text',
    message: 'text?',
    due_at: 'integer?',
    time_zone: 'text',
    mail_id: 'text?',
    reminded_until: 'integer',
    reminders_stopped_at: 'integer?',
    opened_at: 'integer?',
    revoked_at: 'integer?',
    created_at: 'integer',
  });
  await schema.createIndex('intake_requests_by_intake', 'intake_requests', ['intake_id', 'id']);
  await schema.createIndex('intake_requests_by_email', 'intake_requests', ['intake_id', 'email']);

  await schema.addColumn('intake_submissions', 'request_id', 'text?');
  await schema.createIndex('intake_submissions_by_request', 'intake_submissions', ['request_id'], {
    unique: true,
    where: 'request_id is not null',
  });

  await schema.addColumn('intake_mails', 'request_id', 'text?');
  await schema.addColumn('intake_mails', 'check_at', 'integer?');
  await schema.createIndex('intake_mails_to_check', 'intake_mails', ['check_at'], {
    where: 'check_at is not null',
  });
}
