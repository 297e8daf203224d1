import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { workspaceRoute } from '../../shell/base-routes.ts';

export const accessTokensRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'access-tokens',
    component: lazyRouteComponent(() => import('./access-tokens-page.tsx'), 'AccessTokensPage'),
  }),
] as const;
