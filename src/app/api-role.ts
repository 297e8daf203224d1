import { keyAuthentication } from '../features/api-keys/index.ts';
import type { Routes } from '../platform/http/routes.ts';
import type { Services } from '../platform/services.ts';
import { mountDashboard } from './dashboard/index.ts';
import { FEATURES } from './features.ts';
import { registerReference } from './reference/index.ts';
import { sdkRoutes } from './sdk-routes.ts';

export async function mountApi(app: Routes, services: Services): Promise<void> {
  app.addHook('onRequest', (_request, reply, done) => {
    reply.header('cache-control', 'no-store');
    done();
  });
  await registerReference(app, services);
  await app.register(sdkRoutes);

  await app.register(
    async (routes: Routes) => {
      routes.decorateRequest('apiKey');
      routes.addHook('onRequest', keyAuthentication(services));
      for (const feature of FEATURES) await feature.keyRoutes?.(routes, services);
    },
    { prefix: '/api/v1' },
  );

  for (const { openRoutes } of FEATURES) {
    if (openRoutes) await app.register(async (routes: Routes) => openRoutes(routes, services));
  }
  await app.register(async (routes: Routes) => mountDashboard(routes, services));
}
