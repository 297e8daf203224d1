import { up as platform } from './0001-platform.ts';
import { up as workspaces } from './0002-workspaces.ts';
import { up as uploads } from './0003-uploads.ts';
import { up as files } from './0004-files.ts';
import { up as accounts } from './0005-accounts.ts';
import { up as webhooks } from './0006-webhooks.ts';
import { up as intakes } from './0007-intakes.ts';
import { up as sessionStates } from './0008-session-states.ts';
import { up as jobsAndRates } from './0009-jobs-and-rates.ts';
import { up as partlyScanned } from './0010-partly-scanned.ts';
import { up as visits } from './0011-visits.ts';
import { up as library } from './0012-library.ts';
import { up as inbox } from './0013-inbox.ts';
import { up as rowSecurity } from './0014-row-security.ts';
import { up as fileTypes } from './0015-file-types.ts';
import { up as media } from './0016-media.ts';
import { up as automation } from './0017-automation.ts';
import { up as urlUploads } from './0018-url-uploads.ts';
import { up as requests } from './0019-requests.ts';
import { up as review } from './0020-review.ts';
import { up as intakePages } from './0021-intake-pages.ts';
import { up as secretHolders } from './0022-secret-holders.ts';
import { up as encryption } from './0023-encryption.ts';
import { up as signIn } from './0024-sign-in.ts';
import { up as people } from './0025-people.ts';
import { up as trail } from './0026-trail.ts';
import { up as plans } from './0027-plans.ts';
import { up as billing } from './0028-billing.ts';
import type { SchemaEditor } from './schema-editor.ts';

export type Migration = (schema: SchemaEditor) => Promise<void>;

/** In the order they run. A released migration is never edited: add another. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = {
  '0001-platform': platform,
  '0002-workspaces': workspaces,
  '0003-uploads': uploads,
  '0004-files': files,
  '0005-accounts': accounts,
  '0006-webhooks': webhooks,
  '0007-intakes': intakes,
  '0008-session-states': sessionStates,
  '0009-jobs-and-rates': jobsAndRates,
  '0010-partly-scanned': partlyScanned,
  '0011-visits': visits,
  '0012-library': library,
  '0013-inbox': inbox,
  '0014-row-security': rowSecurity,
  '0015-file-types': fileTypes,
  '0016-media': media,
  '0017-automation': automation,
  '0018-url-uploads': urlUploads,
  '0019-requests': requests,
  '0020-review': review,
  '0021-intake-pages': intakePages,
  '0022-secret-holders': secretHolders,
  '0023-encryption': encryption,
  '0024-sign-in': signIn,
  '0025-people': people,
  '0026-trail': trail,
  '0027-plans': plans,
  '0028-billing': billing,
};
