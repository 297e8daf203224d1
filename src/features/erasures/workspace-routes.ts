import * as wire from '../../contract/dashboard/erasures.ts';
import { pageOf } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getErasure, listErasures } from './erasure-queries.ts';
import { startErasure } from './start-erasure.ts';

const view = { permission: 'workspace:view', perProject: true } as const;
const tags = ['Erasures'];

export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.post(
    '/erasures',
    {
      config: { permission: 'file:manage', perProject: true },
      schema: {
        tags,
        operationId: 'createErasure',
        summary: 'Erase files by their metadata or folder',
        description:
          'Removes the files that match at this moment, their unfinished and failed uploads, and the folders that this leaves empty. It cannot be undone.',
        body: wire.newErasure,
        response: { 202: wire.erasureReply },
      },
    },
    async ({ member, body }, reply) =>
      reply.code(202).send({ erasure: await startErasure(services, member, body) }),
  );

  routes.get(
    '/erasures',
    {
      config: view,
      schema: {
        tags,
        operationId: 'listErasures',
        summary: "List a project's erasures, newest first",
        description: 'Dry runs are left out.',
        querystring: wire.erasureQuery,
        response: { 200: pageOf(wire.erasure) },
      },
    },
    ({ member, query }) => listErasures(services.db, member, query),
  );

  routes.get(
    '/erasures/:erasureId',
    {
      config: view,
      schema: {
        tags,
        operationId: 'getErasure',
        summary: 'Read an erasure',
        params: wire.erasureParams,
        response: { 200: wire.erasureReply },
      },
    },
    async ({ member, params }) => ({ erasure: await getErasure(services.db, member, params.erasureId) }),
  );
}
