import { guardWorkspaceRoutes, setupLink } from '../../features/accounts/index.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { deleteWorkspaceRoute } from '../delete-workspace.ts';
import { FEATURES } from '../features.ts';
import { newWorkspaceRoutes } from './new-workspace-routes.ts';
import { pageRoutes } from './page-routes.ts';

/** The workspace routes of every feature, behind a cookie or an access token, and the dashboard's pages. */
export async function mountDashboard(app: Routes, services: Services): Promise<void> {
  await app.register(
    async (guarded: Routes) => {
      guardWorkspaceRoutes(guarded, services);
      deleteWorkspaceRoute(guarded, services);
      for (const { workspaceRoutes } of FEATURES) {
        if (workspaceRoutes)
          await guarded.register(async (routes: Routes) => workspaceRoutes(routes, services));
      }
    },
    { prefix: '/api/v1/workspaces/:workspaceId' },
  );
  await app.register(async (routes: Routes) => newWorkspaceRoutes(routes, services), { prefix: '/api/v1' });
  pageRoutes(app, services);
}

/** The lines of the start-up message that say how to get into the dashboard. */
export async function dashboardWelcome(services: Services): Promise<string[]> {
  const link = await setupLink(services);
  if (link === undefined) return [`Sign in to the dashboard at ${services.settings.publicUrl}`];
  return ['To use the dashboard, make the first account with this link. It works once:', '', `  ${link}`];
}
