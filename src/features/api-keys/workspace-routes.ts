import * as z from 'zod';
import { KEY_STATUSES } from '../../contract/dashboard/api-keys.ts';
import { pageOf, pageQuery, pathId, success } from '../../contract/schemas/common.ts';
import { apiKey, createdApiKey, newApiKey } from '../../contract/schemas/keys.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { createApiKey, listApiKeys, revokeApiKey } from './manage-keys.ts';

const tags = ['Keys'];
const config = { permission: 'key:manage' } as const;
const querystring = pageQuery.extend({ status: z.enum(KEY_STATUSES).default('active') });
const params = z.object({ workspaceId: pathId, apiKeyId: pathId });

export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.get(
    '/api-keys',
    {
      config,
      schema: {
        tags,
        operationId: 'listApiKeys',
        summary: 'List API keys',
        querystring,
        response: { 200: pageOf(apiKey) },
      },
    },
    ({ member, query }) => listApiKeys(services.db, member, query),
  );

  routes.post(
    '/api-keys',
    {
      config,
      schema: {
        tags,
        operationId: 'createApiKey',
        summary: 'Create an API key',
        body: newApiKey,
        response: { 201: createdApiKey },
      },
    },
    async ({ member, body }, reply) => reply.code(201).send(await createApiKey(services, member, body)),
  );

  routes.delete(
    '/api-keys/:apiKeyId',
    {
      config,
      schema: {
        tags,
        operationId: 'revokeApiKey',
        summary: 'Revoke an API key',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await revokeApiKey(services, member, params.apiKeyId);
      return { success: true as const };
    },
  );
}
