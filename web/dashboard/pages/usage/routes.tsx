import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { textParams, workspaceRoute } from '../../shell/base-routes.ts';

export const usageRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'usage',
    validateSearch: textParams('tab'),
    component: lazyRouteComponent(() => import('./usage-page.tsx'), 'UsagePage'),
  }),
] as const;
