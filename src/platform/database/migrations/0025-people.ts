import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('memberships', 'project_ids', 'text?');
  await schema.addColumn('invitations', 'project_ids', 'text?');

  await schema.createTable(
    'address_changes',
    { user_id: 'text', email: 'text', token_hash: 'text', expires_at: 'integer' },
    ['user_id'],
  );
  await schema.createIndex('address_changes_by_expiry', 'address_changes', ['expires_at']);

  await schema.addColumn('workspaces', 'deleted_at', 'integer?');
  await schema.createIndex('workspaces_deleted', 'workspaces', ['deleted_at'], {
    where: 'deleted_at is not null',
  });
}
