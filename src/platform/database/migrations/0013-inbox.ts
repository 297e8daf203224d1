import { sql } from 'kysely';
import type { SchemaEditor } from './schema-editor.ts';

/** Whether a key is the one that its label gives, by the rule of the day this was written. */
function isMadeFromLabel({ key, label }: { key: string; label: string }): boolean {
  const plain = label.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const stem = (plain.match(/[a-z\d]+/g) ?? ['files']).join('-').slice(0, 48).replace(/-$/, '');
  return key === stem || key.replace(/-\d+$/, '') === stem;
}

export async function up(schema: SchemaEditor): Promise<void> {
  const { query } = schema.tx;
  await schema.addColumn('intakes', 'erased_count', 'integer');
  await schema.addColumn('intakes', 'is_duplicate', 'integer');
  await schema.addColumn('intakes', 'chosen_keys', 'text');

  await sql`
    update intakes set chosen_keys = '[]', erased_count = submission_count - (
      select count(*) from intake_submissions where intake_id = intakes.id and completed_at is not null
    )`.execute(query);

  // A program may rely on any other key, so duplicates keep it.
  const intakes = await sql<{
    id: string;
    upload_fields: string;
  }>`select id, upload_fields from intakes`.execute(query);
  for (const { id, upload_fields } of intakes.rows) {
    const fields: { key: string; label: string }[] = JSON.parse(upload_fields);
    const keys = fields.filter((field) => !isMadeFromLabel(field)).map(({ key }) => key);
    if (keys.length > 0)
      await sql`update intakes set chosen_keys = ${JSON.stringify(keys)} where id = ${id}`.execute(query);
  }

  await sql`
    create index intake_submissions_by_time
    on intake_submissions (intake_id, has_uploads, (coalesce(completed_at, created_at)), id)`.execute(query);
}
