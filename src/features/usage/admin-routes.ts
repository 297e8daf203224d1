import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { adminExportQuery, planChange } from '../../contract/dashboard/usage.ts';
import { suspensionRequest } from '../../contract/dashboard/workspace.ts';
import { ApiError } from '../../contract/errors.ts';
import { pageQuery, pathId } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Actor, Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { signedInUser } from '../accounts/index.ts';
import { type Administrator, setLimits } from '../workspaces/index.ts';
import { exportAllUsage } from './export-usage.ts';
import { planRoutes } from './plan-routes.ts';
import { saveTraffic } from './traffic.ts';
import { listWorkspacePlans, setSuspension, toWorkspacePlan } from './workspace-plans.ts';

const params = z.object({ workspaceId: pathId });

function actorIn(request: FastifyRequest<{ Params: { workspaceId: string } }>): Actor {
  return { ...request.getDecorator<Administrator>('administrator'), ...request.params };
}

/** Plans of every workspace. The administrator needs no membership for these, and sees no file through them. */
export function adminRoutes(routes: Routes, services: Services): void {
  routes.decorateRequest('administrator');
  routes.addHook('onRequest', async (request, reply) => {
    const { id, email, isAdministrator } = await signedInUser(services, request, reply);
    if (!isAdministrator)
      throw new ApiError(
        'FORBIDDEN',
        "Only this server's administrator manages plans and workspaces. Ask them.",
      );
    request.setDecorator('administrator', { userId: id, label: email, address: request.ip });
  });

  routes.addHook('preHandler', () => saveTraffic(services));

  planRoutes(routes, services);

  routes.get('/api/v1/admin/workspaces', { schema: { querystring: pageQuery } }, ({ query }) =>
    listWorkspacePlans(services, query),
  );

  routes.get('/api/v1/admin/usage/export', { schema: { querystring: adminExportQuery } }, (request, reply) =>
    sendCsv(
      reply,
      'stowage-usage-all-workspaces.csv',
      exportAllUsage(services, request.getDecorator('administrator'), request.query),
    ),
  );

  routes.patch(
    '/api/v1/admin/workspaces/:workspaceId',
    { schema: { params, body: planChange } },
    async (request) => {
      const workspace = await setLimits(services, actorIn(request), request.body);
      return { workspace: await toWorkspacePlan(services, workspace) };
    },
  );

  const suspension = '/api/v1/admin/workspaces/:workspaceId/suspension';
  routes.put(suspension, { schema: { params, body: suspensionRequest } }, async (request) => ({
    workspace: await toWorkspacePlan(
      services,
      await setSuspension(services, actorIn(request), request.body.reason),
    ),
  }));
  routes.delete(suspension, { schema: { params } }, async (request) => ({
    workspace: await toWorkspacePlan(services, await setSuspension(services, actorIn(request), null)),
  }));
}
