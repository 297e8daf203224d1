import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';

/** The workspace routes of every feature, behind a member's cookie, and the dashboard's pages. */
export async function mountDashboard(_app: Routes, _services: Services): Promise<void> {}

/** The lines of the start-up message that say how to get into the dashboard. */
export async function dashboardWelcome(_services: Services): Promise<string[]> {
  return [];
}
