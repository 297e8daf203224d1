import { protectTable } from '../postgres/row-security.ts';
import type { SchemaEditor } from './schema-editor.ts';

/** Those of the first release, by name: the schema may hold another application's too. Later ones are made protected. */
const TABLES = `
  migrations instance_facts blob_removals blob_holds rate_hits
  workspaces projects refused_origins api_keys usage_days storage_totals audit_entries
  upload_sessions upload_parts idempotency_keys files folders thumbnails
  users user_credentials user_sessions password_resets memberships invitations
  webhooks webhook_deliveries webhook_attempts webhook_mentions
  intakes intake_logos intake_submissions intake_tokens intake_uploads intake_codes intake_mails`;

export async function up({ tx }: SchemaEditor): Promise<void> {
  if (tx.kind === 'postgres') for (const table of TABLES.trim().split(/\s+/)) await protectTable(tx, table);
}
