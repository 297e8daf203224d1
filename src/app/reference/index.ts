import type { FastifyInstance, FastifyReply, RouteOptions } from 'fastify';
import { BUILT_IN_PLANS } from '../../contract/plans.ts';
import { listPlans } from '../../features/workspaces/index.ts';
import { sendPage, serveAssets } from '../../platform/http/pages.ts';
import { lazy } from '../../platform/lazy.ts';
import type { Services } from '../../platform/services.ts';

/** The viewer's icons and editor have them. They run nothing, and the rest of the policy keeps them from loading anything. */
async function allowStyleAttributes(_request: unknown, reply: FastifyReply): Promise<void> {
  const policy = reply.getHeader('content-security-policy');
  if (policy) reply.header('content-security-policy', `${policy}; style-src-attr 'unsafe-inline'`);
}

/**
 * Serves the OpenAPI document, made when first asked for, and its viewer. A route under `/api/v1` that is
 * added after this is in it if its schema has an `operationId`. From then on its shape may only grow.
 */
export async function registerReference(app: FastifyInstance, { settings, db }: Services): Promise<void> {
  const routes: RouteOptions[] = [];
  app.addHook('onRoute', (route) => {
    const isDocumented = route.url.startsWith('/api/v1/') && route.schema?.operationId && !route.schema.hide;
    // A copy, because Fastify reuses the options of a prefix's root route for its twin with a trailing slash.
    if (isDocumented) routes.push({ ...route });
  });

  const built = lazy(async () => (await import('./build-document.ts')).buildDocument(routes, settings));

  let names: string[] = [...BUILT_IN_PLANS];

  /** Plans can be added at any time, so they are named afresh, unless the database is down. */
  async function json(): Promise<string> {
    const document = await built();
    names = (await listPlans(db).catch(() => undefined))?.map(({ name }) => name) ?? names;
    const description = "One of this server's plans. Its administrator can add more.";
    document.components.schemas.PlanName = { type: 'string', enum: names, description };
    return JSON.stringify(document);
  }

  app.get('/api/v1/openapi.json', async (_request, reply) =>
    reply
      .type('application/json; charset=utf-8')
      .header('access-control-allow-origin', '*')
      .send(await json()),
  );
  serveAssets(app, '/docs/assets', 'reference');
  for (const url of ['/docs', '/docs/'])
    app.get(url, { onSend: allowStyleAttributes }, (_request, reply) =>
      sendPage(reply, settings, 'reference'),
    );
}
