import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { textParams, workspaceRoute } from '../../shell/base-routes.ts';

export const webhooksRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'webhooks',
    component: lazyRouteComponent(() => import('./webhooks-page.tsx'), 'WebhooksPage'),
  }),
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'webhooks/$webhookId',
    validateSearch: textParams('status', 'delivery'),
    component: lazyRouteComponent(() => import('./webhook-page.tsx'), 'WebhookPage'),
  }),
] as const;
