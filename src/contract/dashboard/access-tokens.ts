import * as z from 'zod';
import { ROLES } from '../roles.ts';
import { id, label, timestamp } from '../schemas/common.ts';
import { newApiKey } from '../schemas/keys.ts';

export const TOKEN_PREFIX = 'stwt_';

export const newAccessToken = z.object({
  name: label,
  role: z.enum(ROLES).describe('At most your own.'),
  projectIds: newApiKey.shape.projectIds.describe(
    'With these, the token sees no other project, and no route about the whole workspace.',
  ),
  expiresAt: newApiKey.shape.expiresAt,
});
export type NewAccessToken = z.output<typeof newAccessToken>;

export const accessToken = z
  .object({
    id,
    workspaceId: id,
    name: z.string(),
    prefix: z.string().describe('The first characters of the secret, to tell tokens apart.'),
    role: z.enum(ROLES).describe('The role that it was given.'),
    effectiveRole: z.enum(ROLES).describe("The lower of `role` and its maker's present role."),
    projectIds: z
      .array(id)
      .nullable()
      .describe('Those that it was given. Null for all that its maker may see.'),
    effectiveProjectIds: z
      .array(id)
      .nullable()
      .describe('Those of `projectIds` that its maker may see now. Null if neither is limited.'),
    createdBy: z.string().nullable().describe("Its maker's address. Null for the command line."),
    status: z.enum(['active', 'expired']),
    createdAt: timestamp,
    lastUsedAt: timestamp.nullable(),
    expiresAt: timestamp.nullable(),
  })
  .meta({ id: 'AccessToken' });
export type AccessToken = z.output<typeof accessToken>;

export const createdAccessToken = z.object({
  accessToken,
  token: z.string().describe('The secret. Only its hash is kept, so no later reply has it.'),
});
export type CreatedAccessToken = z.output<typeof createdAccessToken>;

/** How the audit log names a token. */
export function tokenLabel(name: string): string {
  return `token "${name}"`;
}
