import * as z from 'zod';
import * as wire from '../../../contract/dashboard/access-tokens.ts';
import { pageOf, pageQuery, pathId, success } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { createAccessToken, listAccessTokens, revokeAccessToken } from './manage-tokens.ts';

/** Everybody may have tokens, since none can do more than its maker. */
const config = { permission: 'workspace:view', perPerson: true } as const;
const tags = ['Access tokens'];

export function tokenRoutes(routes: Routes, services: Services): void {
  routes.get(
    '/tokens',
    {
      config,
      schema: {
        tags,
        operationId: 'listAccessTokens',
        summary: 'List access tokens, oldest first',
        description:
          'Admins of the whole workspace see every token. Other people see their own, and a token below admin sees itself. An expired one is listed for 30 days.',
        querystring: pageQuery,
        response: { 200: pageOf(wire.accessToken) },
      },
    },
    ({ member, query }) => listAccessTokens(services, member, query),
  );

  routes.post(
    '/tokens',
    {
      config: { ...config, peopleOnly: true },
      schema: {
        tags,
        operationId: 'createAccessToken',
        summary: 'Create an access token',
        description:
          "It never has more than its maker's present role and projects, and ends with their membership.",
        body: wire.newAccessToken,
        response: { 201: wire.createdAccessToken },
      },
    },
    async ({ member, body }, reply) => reply.code(201).send(await createAccessToken(services, member, body)),
  );

  routes.delete(
    '/tokens/:tokenId',
    {
      config,
      schema: {
        tags,
        operationId: 'revokeAccessToken',
        summary: 'Revoke an access token',
        description: 'You may revoke those that you can list.',
        params: z.object({ tokenId: pathId }),
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await revokeAccessToken(services, member, params.tokenId);
      return { success: true as const };
    },
  );
}
