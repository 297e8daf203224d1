import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { workspaceRoute } from '../../shell/base-routes.ts';

export const usageRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'usage',
    component: lazyRouteComponent(() => import('./usage-page.tsx'), 'UsagePage'),
  }),
] as const;
