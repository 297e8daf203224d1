import { whoami } from '../../contract/schemas/keys.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { allProjects } from '../projects/index.ts';

export function keyRoutes(routes: Routes, { db }: Services): void {
  routes.get(
    '/public/whoami',
    {
      config: { keyPermissions: ['files.read'] },
      schema: {
        operationId: 'whoami',
        tags: ['Keys'],
        summary: 'Describe the API key',
        response: { 200: whoami },
      },
    },
    async ({ apiKey }) => ({
      apiKeyId: apiKey.apiKeyId,
      workspaceId: apiKey.workspaceId,
      name: apiKey.name,
      permissions: apiKey.permissions,
      allProjects: !apiKey.projectIds,
      projects: (await allProjects(db, apiKey)).map(({ id, name, uploadCorsOrigins, extraExtensions }) => ({
        id,
        name,
        ...(uploadCorsOrigins.length > 0 && { uploadCorsOrigins }),
        ...(extraExtensions.length > 0 && { extraExtensions }),
      })),
    }),
  );
}
