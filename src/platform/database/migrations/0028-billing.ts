import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'billing_accounts',
    {
      workspace_id: 'text',
      customer_id: 'text?',
      is_live: 'integer',
      standing: 'text',
      reads_begun: 'integer',
      read_applied: 'integer',
      next_read_at: 'integer?',
      closed_at: 'integer?',
    },
    ['workspace_id'],
  );
  await schema.createIndex('billing_accounts_by_customer', 'billing_accounts', ['customer_id'], {
    unique: true,
  });
  await schema.createIndex('billing_accounts_by_next_read', 'billing_accounts', ['next_read_at']);
}
