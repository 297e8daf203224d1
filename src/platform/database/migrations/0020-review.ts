import { sql } from 'kysely';
import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  const { query } = schema.tx;
  await schema.addColumn('intakes', 'review', 'integer');
  await schema.addColumn('intakes', 'custom_questions', 'text');
  await schema.addColumn('intakes', 'retired_questions', 'text');
  const intakes = await sql<{
    id: string;
    upload_fields: string;
  }>`select id, upload_fields from intakes`.execute(query);
  for (const { id, upload_fields } of intakes.rows) {
    const fields = JSON.parse(upload_fields).map((field: object) => ({ ...field, minFiles: 1 }));
    await sql`
      update intakes set upload_fields = ${JSON.stringify(fields)}, custom_questions = '[]', retired_questions = '[]'
      where id = ${id}`.execute(query);
  }

  await schema.addColumn('intake_submissions', 'review_status', 'text?');
  await schema.addColumn('intake_submissions', 'times_sent', 'integer');
  await schema.addColumn('intake_submissions', 'has_removals', 'integer');
  await schema.addColumn('intake_submissions', 'responses', 'text?');
  await sql`update intake_submissions set times_sent = 1 where completed_at is not null`.execute(query);
  await schema.createIndex(
    'intake_submissions_by_review',
    'intake_submissions',
    ['intake_id', 'review_status', 'completed_at'],
    { where: 'review_status is not null' },
  );

  await schema.addColumn('intake_uploads', 'round', 'integer');
  await schema.addColumn('intake_uploads', 'replaces', 'text?');
  await schema.addColumn('intake_uploads', 'decision', 'text?');
  await schema.addColumn('intake_uploads', 'comment', 'text?');
  await schema.createIndex('intake_uploads_commented', 'intake_uploads', ['file_id'], {
    where: 'comment is not null',
  });

  await schema.createTable(
    'intake_review_steps',
    {
      submission_id: 'text',
      position: 'integer',
      action: 'text',
      file_id: 'text?',
      file_name: 'text?',
      comment: 'text?',
      reviewer: 'text?',
      created_at: 'integer',
    },
    ['submission_id', 'position'],
  );
  await schema.createIndex('intake_review_steps_by_file', 'intake_review_steps', ['file_id']);
}
