import { type Me, signInRequest } from '../../../contract/dashboard/accounts.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { packageVersion } from '../../../platform/package-root.ts';
import type { Services } from '../../../platform/services.ts';
import { workspacesOf } from '../team/memberships.ts';
import { refuseOtherOrigins } from './same-origin.ts';
import { authenticatorOf, signedInUser } from './sessions.ts';

export function sessionRoutes(routes: Routes, services: Services): void {
  const { settings, db } = services;
  routes.addHook('onRequest', async (request) => refuseOtherOrigins(settings, request));

  routes.post('/api/v1/auth/sign-in/email', { schema: { body: signInRequest } }, async ({ body }, reply) => {
    const session = await (await authenticatorOf(services)).signIn(body.email, body.password);
    if (session === undefined) throw new ApiError('UNAUTHORIZED', 'The address or the password is wrong.');
    reply.header('set-cookie', session.cookies);
    return { success: true };
  });

  routes.post('/api/v1/auth/sign-out', async (request, reply) => {
    reply.header('set-cookie', await (await authenticatorOf(services)).signOut(request.headers.cookie ?? ''));
    return { success: true };
  });

  routes.get('/api/v1/me', async (request, reply): Promise<Me> => {
    const user = await signedInUser(services, request, reply);
    const { publicUrl, cdnUrl, localMode, clamd, smtpUrl } = settings;
    return {
      user,
      workspaces: await workspacesOf(db, user.id),
      instance: {
        version: packageVersion(),
        publicUrl,
        cdnUrl,
        clamav: clamd !== undefined,
        smtp: smtpUrl !== undefined,
        localMode,
      },
    };
  });
}
