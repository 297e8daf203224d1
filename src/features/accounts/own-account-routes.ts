import * as z from 'zod';
import { changePasswordRequest, type Me, renameRequest } from '../../contract/dashboard/accounts.ts';
import { pathId } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import { packageVersion } from '../../platform/package-root.ts';
import type { Services } from '../../platform/services.ts';
import { securityRoutes } from './factors/security-routes.ts';
import { workspacesClosedTo } from './factors/workspace-rule.ts';
import { requireSignIn, type UserSession } from './sessions/sessions.ts';
import { leaveWorkspace } from './team/members.ts';
import { workspacesOf } from './team/memberships.ts';
import { actorOf } from './users/account-audit.ts';
import { changePassword, endOtherSessions, renameUser } from './users/change-account.ts';
import { identityRoutes } from './users/identity-routes.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on the routes of one's own account. */
    session: UserSession;
  }
}

/** Under `/api/v1`: what a signed-in user does outside any workspace. */
export function ownAccountRoutes(routes: Routes, services: Services): void {
  const { publicUrl, cdnUrl, localMode, clamd, smtpUrl, ffmpeg } = services.settings;
  const instance = {
    version: packageVersion(),
    publicUrl,
    cdnUrl,
    clamav: clamd !== undefined,
    smtp: smtpUrl !== undefined,
    posters: ffmpeg !== undefined,
    localMode,
    payments: services.settings.stripe !== undefined,
  };

  routes.decorateRequest('session');
  routes.addHook('onRequest', async (request, reply) => {
    request.session = await requireSignIn(services, request, reply);
  });

  securityRoutes(routes, services);
  identityRoutes(routes, services);

  routes.get(
    '/me',
    async ({ session: { user } }): Promise<Me> => ({
      user,
      workspaces: await workspacesOf(services.db, user.id),
      secondFactorOwedTo: await workspacesClosedTo(services.db, user.id),
      instance,
    }),
  );

  routes.patch('/me', { schema: { body: renameRequest } }, async ({ session, body, ip }) => ({
    user: await renameUser(services, session.user, body, ip),
  }));

  routes.delete(
    '/me/workspaces/:id',
    { schema: { params: z.object({ id: pathId }) } },
    async ({ session, params, ip }) => {
      await leaveWorkspace(services, actorOf(session.user, params.id, ip));
      return { success: true };
    },
  );

  routes.post(
    '/auth/change-password',
    { schema: { body: changePasswordRequest } },
    async (request, reply) => {
      reply.header('set-cookie', await changePassword(services, request, request.session, request.body));
      return { success: true };
    },
  );

  routes.post('/auth/sign-out-others', async ({ session, ip }) => {
    await endOtherSessions(services, session, ip);
    return { success: true };
  });
}
