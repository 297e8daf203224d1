import { ApiError, notFound } from '../../../contract/errors.ts';
import { roleCan, rolesThatCan } from '../../../contract/roles.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { signedInUser } from '../sessions/sessions.ts';
import { roleIn } from './memberships.ts';

/** Puts every route added afterwards behind the cookie, the origin check and its `config.permission`. */
export function guardWorkspaceRoutes(routes: Routes, services: Services): void {
  routes.decorateRequest('member');

  routes.addHook('onRoute', ({ method, url, config }) => {
    if (config?.permission === undefined)
      throw new Error(`${method} ${url} must name its config.permission.`);
  });

  routes.addHook('onRequest', async (request, reply) => {
    const user = await signedInUser(services, request, reply);
    const workspaceId = (request.params as { workspaceId: string }).workspaceId.toLowerCase();
    const role = await roleIn(services.db, workspaceId, user.id);
    if (role === undefined) throw notFound('workspace');
    const { permission } = request.routeOptions.config;
    if (permission === undefined) throw new ApiError('FORBIDDEN', 'No role may do this.');
    if (!roleCan(role, permission)) {
      const allowed = rolesThatCan(permission).join(' or ');
      throw new ApiError(
        'FORBIDDEN',
        `Your role here is ${role}, and this needs the role ${allowed}. Ask an owner for another role.`,
      );
    }
    const { id: userId, email: label, isAdministrator } = user;
    request.member = { workspaceId, userId, label, address: request.ip, role, isAdministrator };
  });
}
