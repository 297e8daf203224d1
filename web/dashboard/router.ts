import { createRouter } from '@tanstack/react-router';
import { LoadingState } from '../ui/index.ts';
import { toQueryString } from './api/client.ts';
import { accessTokensRoutes } from './pages/access-tokens/routes.tsx';
import { accountRoutes, signedInAccountRoutes, signedOutRoutes } from './pages/account/routes.tsx';
import { apiKeysRoutes } from './pages/api-keys/routes.tsx';
import { auditRoutes } from './pages/audit/routes.tsx';
import { billingRoutes } from './pages/billing/routes.tsx';
import { filesRoutes } from './pages/files/routes.tsx';
import { intakesRoutes } from './pages/intakes/routes.tsx';
import { overviewRoutes } from './pages/overview/routes.tsx';
import { projectsRoutes } from './pages/projects/routes.tsx';
import { teamRoutes } from './pages/team/routes.tsx';
import { usageRoutes } from './pages/usage/routes.tsx';
import { webhooksRoutes } from './pages/webhooks/routes.tsx';
import { homeRoute, rootRoute, signedInRoute, workspaceRoute } from './shell/base-routes.ts';
import { ErrorPage, NotFoundPage } from './shell/problem-pages.tsx';

const routeTree = rootRoute.addChildren([
  ...signedOutRoutes,
  signedInRoute.addChildren([
    homeRoute,
    ...signedInAccountRoutes,
    workspaceRoute.addChildren([
      ...overviewRoutes,
      ...filesRoutes,
      ...intakesRoutes,
      ...projectsRoutes,
      ...apiKeysRoutes,
      ...accessTokensRoutes,
      ...webhooksRoutes,
      ...teamRoutes,
      ...auditRoutes,
      ...usageRoutes,
      ...billingRoutes,
      ...accountRoutes,
    ]),
  ]),
]);

export const router = createRouter({
  routeTree,
  defaultPreload: 'intent',
  defaultPendingComponent: LoadingState,
  defaultErrorComponent: ErrorPage,
  defaultNotFoundComponent: NotFoundPage,
  // Values stay strings. The default reads them as JSON, which turns a search for "1e3" into 1000.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch: toQueryString,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
