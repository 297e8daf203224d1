import { sql } from 'kysely';
import type { SchemaEditor } from './schema-editor.ts';

// biome-ignore format: a table reads best at one row a line
export const BUILT_IN = [
  ['free', 'Free', { sessionsPerMinute: 10, pendingSessions: 20, monthlyUploads: 500, monthlyAttempts: 1_500, readsPerMinute: 60_000 }],
  ['starter', 'Starter', { sessionsPerMinute: 30, pendingSessions: 50, monthlyUploads: 5_000, monthlyAttempts: 15_000, readsPerMinute: 120_000 }],
  ['pro', 'Pro', { sessionsPerMinute: 60, pendingSessions: 100, monthlyUploads: 50_000, monthlyAttempts: 150_000, readsPerMinute: 240_000 }],
  ['unlimited', 'Unlimited', { sessionsPerMinute: null, pendingSessions: null, monthlyUploads: null, monthlyAttempts: null, readsPerMinute: null }],
] as const;
const ON_EVERY_PLAN = { storageBytes: null, monthlyTrafficBytes: null };

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.createTable(
    'plans',
    { name: 'text', label: 'text', limits: 'text', stripe_price_id: 'text?', position: 'integer' },
    ['name'],
  );
  await schema.createIndex('plans_by_price', 'plans', ['stripe_price_id'], { unique: true });
  for (const [position, [name, label, own]] of BUILT_IN.entries()) {
    const limits = JSON.stringify({ maxFileSize: 50 * 1024 ** 2, ...own, ...ON_EVERY_PLAN });
    await sql`insert into plans (name, label, limits, position)
      values (${name}, ${label}, ${limits}, ${position})`.execute(schema.tx.query);
  }

  await schema.addColumn('workspaces', 'suspended_at', 'integer?');
  await schema.addColumn('workspaces', 'suspension_reason', 'text?');
  await schema.createIndex('workspaces_by_plan', 'workspaces', ['plan']);

  await schema.addColumn('usage_days', 'bytes_served', 'integer');
  await schema.createTable(
    'usage_alerts',
    {
      workspace_id: 'text',
      limit_name: 'text',
      threshold: 'integer',
      limit_value: 'integer',
      month: 'integer',
    },
    ['workspace_id', 'limit_name', 'threshold'],
  );

  await schema.createTable('sign_ups', {
    id: 'text',
    email: 'text',
    token_hash: 'text?',
    expires_at: 'integer',
  });
  await schema.createIndex('sign_ups_by_token', 'sign_ups', ['token_hash']);
  await schema.createIndex('sign_ups_by_email', 'sign_ups', ['email']);
  await schema.createIndex('sign_ups_by_expiry', 'sign_ups', ['expires_at']);
}
