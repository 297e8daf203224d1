import * as z from 'zod';
import { storedBytes } from '../../contract/schemas/uploads.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { receivePut } from './bytes/receive-put.ts';
import { preflightHeaders, sessionForUpload } from './bytes/upload-origins.ts';
import { tusRoutes } from './resumable/tus-routes.ts';

const params = z.object({ token: z.string() });

export function edgeRoutes(routes: Routes, services: Services): void {
  routes.put(
    '/upload/:token',
    {
      schema: {
        operationId: 'putBytes',
        tags: ['CDN'],
        summary: 'Send the bytes of an upload',
        params,
        response: { 200: storedBytes },
      },
    },
    async (request, reply) =>
      receivePut(services, await sessionForUpload(services, request, reply), request.raw),
  );

  routes.options('/upload/:token', { schema: { hide: true, params } }, async (request, reply) => {
    await sessionForUpload(services, request, reply);
    return reply.code(204).headers(preflightHeaders(request, 'PUT')).send();
  });

  tusRoutes(routes, services);
}
