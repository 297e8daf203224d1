import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('user_sessions', 'method', 'text?');

  await schema.createTable(
    'user_totp',
    { user_id: 'text', sealed_secret: 'text', last_step: 'integer', confirmed_at: 'integer?' },
    ['user_id'],
  );
  await schema.createTable('user_recovery_codes', { user_id: 'text', code_hash: 'text' }, [
    'user_id',
    'code_hash',
  ]);

  await schema.createTable('user_passkeys', {
    id: 'text',
    user_id: 'text',
    name: 'text',
    credential_id: 'text',
    public_key: 'text',
    counter: 'integer',
    transports: 'text',
    created_at: 'integer',
    last_used_at: 'integer?',
  });
  await schema.createIndex('user_passkeys_by_credential', 'user_passkeys', ['credential_id'], {
    unique: true,
  });
  await schema.createIndex('user_passkeys_by_user', 'user_passkeys', ['user_id']);

  await schema.createTable('user_identities', { issuer: 'text', subject: 'text', user_id: 'text' }, [
    'issuer',
    'subject',
  ]);
  await schema.createIndex('user_identities_by_user', 'user_identities', ['user_id', 'issuer'], {
    unique: true,
  });

  await schema.createTable(
    'sign_in_steps',
    { token_hash: 'text', kind: 'text', user_id: 'text?', expires_at: 'integer' },
    ['token_hash'],
  );
  await schema.createIndex('sign_in_steps_by_user', 'sign_in_steps', ['user_id']);
  await schema.createIndex('sign_in_steps_by_expiry', 'sign_in_steps', ['expires_at']);

  await schema.createIndex('invitations_by_address', 'invitations', ['email']);

  await schema.createTable('second_factor_rules', { workspace_id: 'text' }, ['workspace_id']);
}
