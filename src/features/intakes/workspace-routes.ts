import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { buildingRoutes } from './building/routes.ts';
import { inboxRoutes } from './inbox/routes.ts';
import { getIntake } from './intake-queries.ts';
import { mailRoutes } from './mail/routes.ts';
import { requestRoutes } from './requests/routes.ts';
import { reviewRoutes } from './review/routes.ts';
import { templateRoutes } from './templates/routes.ts';

export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.decorateRequest('intake');
  // Before validation, so that another workspace's intake is a 404 whatever is sent to it.
  routes.addHook('preValidation', async (request) => {
    const { intakeId } = request.params as { intakeId?: string };
    if (intakeId !== undefined)
      request.intake = await getIntake(services.db, request.member, intakeId.toLowerCase());
  });
  buildingRoutes(routes, services);
  inboxRoutes(routes, services);
  reviewRoutes(routes, services);
  mailRoutes(routes, services);
  requestRoutes(routes, services);
  templateRoutes(routes, services);
}
