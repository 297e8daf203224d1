import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { textParams, workspaceRoute } from '../../shell/base-routes.ts';

export const auditRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'audit',
    validateSearch: textParams('action', 'actor', 'actorId', 'from', 'to'),
    component: lazyRouteComponent(() => import('./audit-page.tsx'), 'AuditPage'),
  }),
] as const;
