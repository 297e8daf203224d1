import type { FastifyInstance, RouteOptions } from 'fastify';
import { lazy } from '../../platform/lazy.ts';
import type { Services } from '../../platform/services.ts';
import type { OpenApiDocument } from './openapi-types.ts';

/**
 * Serves the OpenAPI document and its page, both made when first asked for. A route under `/api/v1` that is
 * added after this is in them if its schema has an `operationId`. From then on its shape may only grow.
 */
export async function registerReference(app: FastifyInstance, { settings }: Services): Promise<void> {
  const routes: RouteOptions[] = [];
  app.addHook('onRoute', (route) => {
    const isDocumented = route.url.startsWith('/api/v1/') && route.schema?.operationId && !route.schema.hide;
    // A copy, because Fastify reuses the options of a prefix's root route for its twin with a trailing slash.
    if (isDocumented) routes.push({ ...route });
  });

  const document = lazy(
    async (): Promise<OpenApiDocument> =>
      (await import('./build-document.ts')).buildDocument(routes, settings),
  );
  const json = lazy(async () => JSON.stringify(await document()));
  const page = lazy(async () => {
    const { PAGE_POLICY, renderPage } = await import('./page/index.ts');
    return { policy: PAGE_POLICY, text: renderPage(await document()) };
  });

  app.get('/api/v1/openapi.json', async (_request, reply) =>
    reply
      .type('application/json; charset=utf-8')
      .header('access-control-allow-origin', '*')
      .send(await json()),
  );
  for (const url of ['/docs', '/docs/']) {
    app.get(url, async (_request, reply) => {
      const { policy, text } = await page();
      return reply.type('text/html; charset=utf-8').header('content-security-policy', policy).send(text);
    });
  }
}
