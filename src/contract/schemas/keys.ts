import * as z from 'zod';
import { id, label, timestamp } from './common.ts';

export const KEY_PERMISSIONS = ['files.read', 'files.write', 'files.delete'] as const;
export type KeyPermission = (typeof KEY_PERMISSIONS)[number];

export const whoami = z
  .object({
    apiKeyId: id,
    workspaceId: id,
    name: z.string(),
    permissions: z.array(z.enum(KEY_PERMISSIONS)),
    allProjects: z.boolean(),
    projects: z.array(
      z.object({
        id,
        name: z.string(),
        uploadCorsOrigins: z.array(z.string()).optional().describe('Present when the project has any.'),
        extraExtensions: z.array(z.string()).optional().describe('Present when the project has any.'),
      }),
    ),
  })
  .meta({ id: 'Whoami' });
export type Whoami = z.output<typeof whoami>;

export const newApiKey = z.object({
  name: label,
  permissions: z.array(z.enum(KEY_PERMISSIONS)).min(1, 'Choose at least one permission'),
  projectIds: z.array(id).min(1, 'Choose at least one project, or all of them').max(500).nullish(),
  expiresAt: z.iso
    .datetime({ offset: true, error: 'Give a time such as 2030-01-31T00:00:00Z' })
    .nullish()
    .describe('By default it works until it is revoked.'),
});
export type NewApiKey = z.output<typeof newApiKey>;

export const apiKey = z
  .object({
    id,
    name: z.string(),
    prefix: z.string().describe('The first characters of the secret, to tell keys apart.'),
    permissions: z.array(z.enum(KEY_PERMISSIONS)),
    allProjects: z.boolean(),
    projectIds: z.array(id).nullable(),
    createdAt: timestamp,
    lastUsedAt: timestamp.nullable(),
    revokedAt: timestamp.nullable(),
    expiresAt: timestamp.nullable(),
  })
  .meta({ id: 'ApiKey' });
export type ApiKey = z.output<typeof apiKey>;

export const createdApiKey = z.object({
  apiKey,
  key: z.string().describe('The secret. Only its hash is kept, so no later reply has it.'),
});
export type CreatedApiKey = z.output<typeof createdApiKey>;
