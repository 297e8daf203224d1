import { leaveBodiesUnread } from '../platform/http/json-body.ts';
import type { Routes } from '../platform/http/routes.ts';
import type { Services } from '../platform/services.ts';
import { FEATURES } from './features.ts';

export async function mountEdge(app: Routes, services: Services): Promise<void> {
  leaveBodiesUnread(app);
  for (const { edgeRoutes } of FEATURES) {
    if (edgeRoutes)
      await app.register(async (routes: Routes) => edgeRoutes(routes, services), { prefix: '/v1' });
  }
}
