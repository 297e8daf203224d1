import type { ApiKey } from '../schemas/keys.ts';

export const KEY_STATUSES = ['active', 'revoked'] as const;
export type KeyStatus = (typeof KEY_STATUSES)[number];

export interface CreatedApiKey {
  apiKey: ApiKey;
  /** The secret. Only its hash is kept, so no later reply has it. */
  key: string;
}
