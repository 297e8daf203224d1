import { noSuchRoute } from '../../platform/http/error-replies.ts';
import { sendPage, serveAssets } from '../../platform/http/pages.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';

const PAGES = [
  '/',
  '/sign-in',
  '/sign-up',
  '/finish-sign-up',
  '/setup',
  '/forgot-password',
  '/reset-password',
  '/invitation',
  '/confirm-email',
  '/new-workspace',
  '/w/*',
];

export function pageRoutes(routes: Routes, { settings }: Services): void {
  serveAssets(routes, '/assets', 'dashboard');
  for (const path of PAGES) routes.get(path, (_request, reply) => sendPage(reply, settings, 'dashboard'));

  // A person who mistypes an address gets the dashboard's own "not found"; a program gets JSON.
  routes.get('/*', async ({ url, headers }, reply) => {
    if (/^\/(?:api|v1|assets)\b/.test(url) || !headers.accept?.includes('text/html')) throw noSuchRoute();
    return sendPage(reply.code(404), settings, 'dashboard');
  });
}
