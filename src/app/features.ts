import { accounts } from '../features/accounts/index.ts';
import { apiKeys } from '../features/api-keys/index.ts';
import { audit } from '../features/audit/index.ts';
import { billing } from '../features/billing/index.ts';
import { erasures } from '../features/erasures/index.ts';
import { files } from '../features/files/index.ts';
import { intakes } from '../features/intakes/index.ts';
import { media } from '../features/media/index.ts';
import { projects } from '../features/projects/index.ts';
import { uploads } from '../features/uploads/index.ts';
import { usage } from '../features/usage/index.ts';
import { webhooks } from '../features/webhooks/index.ts';
import type { Feature } from '../platform/feature.ts';

/** In the order in which a deleted project is purged: what can make files goes before the files. */
export const FEATURES: readonly Feature[] = [
  intakes,
  uploads,
  files,
  erasures,
  media,
  webhooks,
  usage,
  billing,
  apiKeys,
  projects,
  accounts,
  audit,
];
