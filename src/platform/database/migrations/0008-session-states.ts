import { sql } from 'kysely';
import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('upload_sessions', 'failure_kind', 'text?');
  await schema.addColumn('upload_sessions', 'dismissed', 'integer');
  await schema.addColumn('upload_sessions', 'resumable_hash', 'text?');
  await schema.addColumn('upload_sessions', 'sender', 'text?');
  await schema.addColumn('usage_days', 'intake_attempts', 'integer');

  const colon = sql.raw(`${schema.tx.kind === 'sqlite' ? 'instr' : 'strpos'}(failure_reason, ':')`);
  await sql`
    update upload_sessions
    set failure_kind = substr(failure_reason, 1, ${colon} - 1), dismissed = case when original_name = '' then 1 else 0 end
    where failure_reason is not null`.execute(schema.tx.query);
}
