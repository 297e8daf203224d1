import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Transaction } from '../database.ts';
import type { SchemaEditor } from './schema-editor.ts';

const ROWS_AT_ONCE = 200;

const digest = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex');

async function indexMetadata(tx: Transaction): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const files: { id: string; workspace_id: string; metadata: string | null; created_at: number }[] =
      await tx.query
        .selectFrom('files')
        .select(['id', 'workspace_id', 'metadata', 'created_at'])
        .where('id', '>', after)
        .where('metadata', 'is not', null)
        .orderBy('id')
        .limit(ROWS_AT_ONCE)
        .execute();
    const rows = files.flatMap((file) =>
      Object.entries<string>(JSON.parse(file.metadata ?? '{}')).map(([key, value]) => ({
        pair_hash: digest(file.workspace_id, key, value).slice(0, 32),
        file_created_at: file.created_at,
        file_id: file.id,
      })),
    );
    if (rows.length > 0) await tx.query.insertInto('file_metadata').values(rows).execute();
    after = files.at(-1)?.id;
  }
}

async function hashIdempotencyKeys(tx: Transaction): Promise<void> {
  const rows = await tx.query.selectFrom('idempotency_keys').select(['api_key_id', 'key']).execute();
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
    const values = rows
      .slice(at, at + ROWS_AT_ONCE)
      .map(({ api_key_id, key }) => sql`(${api_key_id}, ${key}, ${digest(api_key_id, key)})`);
    await sql`
      with hashed (api_key_id, sent, hash) as (values ${sql.join(values)})
      update idempotency_keys set "key" = hashed.hash
      from hashed
      where idempotency_keys.api_key_id = hashed.api_key_id and idempotency_keys."key" = hashed.sent`.execute(
      tx.query,
    );
  }
}

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable('access_tokens', {
    id: 'text',
    workspace_id: 'text',
    maker_id: 'text?',
    name: 'text',
    prefix: 'text',
    secret_hash: 'text',
    role: 'text',
    project_ids: 'text?',
    created_at: 'integer',
    last_used_at: 'integer?',
    expires_at: 'integer?',
  });
  await schema.createIndex('access_tokens_by_secret', 'access_tokens', ['secret_hash'], { unique: true });
  await schema.createIndex('access_tokens_by_workspace', 'access_tokens', ['workspace_id', 'id']);
  await schema.createIndex('access_tokens_by_expiry', 'access_tokens', ['expires_at']);

  await schema.createTable(
    'file_metadata',
    { pair_hash: 'text', file_created_at: 'integer', file_id: 'text' },
    ['pair_hash', 'file_created_at', 'file_id'],
  );
  await indexMetadata(schema.tx);

  await schema.createTable('erasures', {
    id: 'text',
    workspace_id: 'text',
    project_id: 'text',
    matched_by: 'text',
    is_dry_run: 'integer',
    file_count: 'integer',
    upload_count: 'integer',
    removed_up_to: 'text',
    created_at: 'integer',
    removed_at: 'integer?',
    done_at: 'integer?',
  });
  await schema.createIndex('erasures_by_project', 'erasures', ['project_id', 'is_dry_run', 'id']);
  await schema.createIndex('erasures_by_end', 'erasures', ['done_at']);
  await schema.createTable(
    'erasure_items',
    { erasure_id: 'text', item_id: 'text', kind: 'text', upload_id: 'text?' },
    ['erasure_id', 'item_id'],
  );
  await schema.addColumn('blob_removals', 'created_at', 'integer');
  await hashIdempotencyKeys(schema.tx);

  await schema.addColumn('projects', 'urls_revoked_at', 'integer');
  await schema.addColumn('archive_selections', 'project_ids', 'text?');
}
