import type { AccountTables } from './accounts.ts';
import type { BillingTables } from './billing.ts';
import type { ErasureTables } from './erasures.ts';
import type { FileTables } from './files.ts';
import type { IntakeTables } from './intakes.ts';
import type { MediaTables } from './media.ts';
import type { PlatformTables } from './platform.ts';
import type { SignInTables } from './sign-in.ts';
import type { UploadTables } from './uploads.ts';
import type { WebhookTables } from './webhooks.ts';
import type { WorkspaceTables } from './workspaces.ts';

/**
 * A column named `blob_key` keeps a blob alive, and has `size_bytes` and `sha256` beside it. Backup and verify
 * find blobs by that name, so a new table that follows it is covered.
 */
export type Tables = PlatformTables &
  WorkspaceTables &
  UploadTables &
  FileTables &
  ErasureTables &
  BillingTables &
  MediaTables &
  AccountTables &
  SignInTables &
  WebhookTables &
  IntakeTables;
