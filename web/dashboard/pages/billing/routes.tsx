import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { workspaceRoute } from '../../shell/base-routes.ts';

export const billingRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'billing',
    component: lazyRouteComponent(() => import('./billing-page.tsx'), 'BillingPage'),
  }),
] as const;
