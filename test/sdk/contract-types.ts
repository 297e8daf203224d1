// Compiled, never run: it has an error wherever the SDK's types and the server's schemas differ.
import type { z } from 'zod';
import type * as Sdk from '../../sdk/src/index.ts';
import type * as Management from '../../sdk/src/management.ts';
import type * as SdkEvents from '../../sdk/src/webhooks.ts';
import type { AccessToken } from '../../src/contract/dashboard/access-tokens.ts';
import type { AuditEntry } from '../../src/contract/dashboard/audit.ts';
import type { Erasure } from '../../src/contract/dashboard/erasures.ts';
import type { ListedFolder } from '../../src/contract/dashboard/files.ts';
import type { ProjectSummary } from '../../src/contract/dashboard/projects.ts';
import type { TEST_EVENT, Webhook } from '../../src/contract/dashboard/webhooks.ts';
import type { ErrorCode } from '../../src/contract/errors.ts';
import type { EventData, EventType } from '../../src/contract/events.ts';
import type * as Files from '../../src/contract/schemas/files.ts';
import type { ApiKey, Whoami } from '../../src/contract/schemas/keys.ts';
import type * as Uploads from '../../src/contract/schemas/uploads.ts';

/** Optional members count too, which plain assignability would let slip. */
type Full<T> = T extends object ? { [Key in keyof T]-?: Full<T[Key]> } : T;
type Both<A, B> = [A, B] extends [B, A] ? true : false;
type Same<A, B> = Both<A, B> extends true ? Both<Full<A>, Full<B>> : false;
type Holds<Claim extends true> = Claim;

export type Agreement = [
  Holds<Same<Sdk.ApiErrorCode, ErrorCode>>,
  Holds<Same<Sdk.ApiKeyInfo, Whoami>>,
  Holds<Same<Sdk.FileDeclaration, Required<Omit<z.input<typeof Uploads.declaredFile>, 'correctType'>>>>,
  Holds<Same<Full<Sdk.SessionRequest>, Full<z.input<typeof Uploads.newSession>>>>,
  Holds<Same<Sdk.CreatedSession, Uploads.CreatedSession>>,
  Holds<Same<Sdk.AcceptedUpload, Uploads.AcceptedUpload>>,
  Holds<Same<Sdk.SessionState, Uploads.SessionReply>>,
  Holds<Same<Sdk.FileRecord, Files.FileRecord>>,
  Holds<Same<Management.AccessToken, AccessToken>>,
  Holds<Same<Management.ApiKey, ApiKey>>,
  Holds<Same<Management.AuditEntry, AuditEntry>>,
  Holds<Same<Management.Erasure, Erasure>>,
  Holds<Same<Management.ListedFolder, ListedFolder>>,
  Holds<Same<Management.ProjectSummary, ProjectSummary>>,
  Holds<Same<Management.Webhook, Webhook>>,
  Holds<Same<Sdk.FileAccess, Files.Access>>,
  Holds<Same<Omit<SdkEvents.EventData, typeof TEST_EVENT>, { [Type in EventType]: EventData<Type> }>>,
];
