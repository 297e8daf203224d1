import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('users', {
    id: 'text',
    email: 'text',
    name: 'text',
    email_verified: 'integer',
    is_administrator: 'integer',
    created_at: 'integer',
    updated_at: 'integer',
  });
  await schema.createIndex('users_by_email', 'users', ['email'], { unique: true });

  await schema.createTable('user_credentials', {
    id: 'text',
    user_id: 'text',
    provider_id: 'text',
    account_id: 'text',
    password_hash: 'text?',
    created_at: 'integer',
    updated_at: 'integer',
  });
  await schema.createIndex('user_credentials_by_user', 'user_credentials', ['user_id']);

  await schema.createTable('user_sessions', {
    id: 'text',
    user_id: 'text',
    token: 'text',
    ip_address: 'text?',
    user_agent: 'text?',
    created_at: 'integer',
    updated_at: 'integer',
    expires_at: 'integer',
  });
  await schema.createIndex('user_sessions_by_token', 'user_sessions', ['token'], { unique: true });
  await schema.createIndex('user_sessions_by_user', 'user_sessions', ['user_id']);
  await schema.createIndex('user_sessions_by_expiry', 'user_sessions', ['expires_at']);

  await schema.createTable(
    'password_resets',
    { token_hash: 'text', user_id: 'text', expires_at: 'integer' },
    ['token_hash'],
  );
  await schema.createIndex('password_resets_by_user', 'password_resets', ['user_id']);
  await schema.createIndex('password_resets_by_expiry', 'password_resets', ['expires_at']);

  await schema.createTable(
    'memberships',
    { workspace_id: 'text', user_id: 'text', role: 'text', created_at: 'integer' },
    ['workspace_id', 'user_id'],
  );
  await schema.createIndex('memberships_by_user', 'memberships', ['user_id', 'workspace_id']);

  await schema.createTable('invitations', {
    id: 'text',
    workspace_id: 'text',
    email: 'text',
    role: 'text',
    token_hash: 'text',
    inviter_id: 'text?',
    created_at: 'integer',
    expires_at: 'integer',
  });
  await schema.createIndex('invitations_by_token', 'invitations', ['token_hash'], { unique: true });
  await schema.createIndex('invitations_by_workspace', 'invitations', ['workspace_id', 'email'], {
    unique: true,
  });
  await schema.createIndex('invitations_by_expiry', 'invitations', ['expires_at']);

  const byTime = ['created_at', 'id'];
  await schema.createIndex('audit_entries_by_time', 'audit_entries', ['workspace_id', ...byTime]);
  await schema.createIndex('audit_entries_by_action', 'audit_entries', ['workspace_id', 'action', ...byTime]);
  await schema.createIndex('audit_entries_by_actor', 'audit_entries', [
    'workspace_id',
    'actor_label',
    ...byTime,
  ]);
}
