import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { textParams, workspaceRoute } from '../../shell/base-routes.ts';

export const intakesRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'intakes',
    component: lazyRouteComponent(() => import('./intakes-page.tsx'), 'IntakesPage'),
  }),
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'intakes/new',
    component: lazyRouteComponent(() => import('./builder/builder-pages.tsx'), 'NewIntakePage'),
  }),
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'intakes/$intakeId',
    validateSearch: textParams('tab', 'status', 'filter', 'q', 'submission'),
    component: lazyRouteComponent(() => import('./intake-page.tsx'), 'IntakePage'),
  }),
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'intakes/$intakeId/edit',
    component: lazyRouteComponent(() => import('./builder/builder-pages.tsx'), 'EditIntakePage'),
  }),
] as const;
