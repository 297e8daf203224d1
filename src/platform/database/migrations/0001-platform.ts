import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('migrations', { name: 'text', applied_at: 'integer' }, ['name']);
  await schema.createTable('instance_facts', { name: 'text', value: 'text' }, ['name']);

  if (schema.tx.kind === 'sqlite') {
    await schema.createTable('jobs', {
      id: 'text',
      name: 'text',
      payload: 'text',
      run_at: 'integer',
      failures: 'integer',
    });
    await schema.createIndex('jobs_due', 'jobs', ['name', 'run_at']);
  }

  await schema.createTable('blob_removals', { key: 'text', remove_after: 'integer' }, ['key']);
  await schema.createIndex('blob_removals_due', 'blob_removals', ['remove_after']);
  await schema.createTable('blob_holds', { id: 'text', expires_at: 'integer' });

  await schema.createTable('rate_hits', { id: 'text', bucket: 'text', expires_at: 'integer' });
  await schema.createIndex('rate_hits_by_bucket', 'rate_hits', ['bucket', 'expires_at']);
  await schema.createIndex('rate_hits_by_expiry', 'rate_hits', ['expires_at']);
}
