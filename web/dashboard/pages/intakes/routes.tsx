import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { workspaceRoute } from '../../shell/base-routes.ts';

export const intakesRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'intakes',
    component: lazyRouteComponent(() => import('./intakes-page.tsx'), 'IntakesPage'),
  }),
] as const;
