import { slugParams } from '../../../contract/intakes/visitor.ts';
import { sendPage, serveAssets } from '../../../platform/http/pages.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { stopPageRoutes } from '../requests/stop-page.ts';

/** The page is the same for every link. It asks the API what to show, a closed or unknown link included. */
export function pageRoutes(routes: Routes, services: Services): void {
  const { settings } = services;
  // The page's address is the key to the intake, so not even the CDN origin is told it.
  routes.addHook('onSend', async (_request, reply) => {
    reply.headers({ 'referrer-policy': 'no-referrer', 'x-robots-tag': 'noindex, nofollow' });
  });
  serveAssets(routes, '/i/assets', 'intake');
  routes.get('/i/:slug', (_request, reply) => sendPage(reply, settings, 'intake'));
  routes.get('/i/:slug/', { schema: { params: slugParams } }, ({ params }, reply) =>
    reply.redirect(`/i/${encodeURIComponent(params.slug)}`, 308),
  );
  routes.register(async (stopPage: Routes) => stopPageRoutes(stopPage, services));
}
