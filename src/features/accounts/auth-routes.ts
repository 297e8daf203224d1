import {
  forgotPasswordRequest,
  linkToken,
  resetPasswordRequest,
  signInRequest,
} from '../../contract/dashboard/accounts.ts';
import { invitationAnswer } from '../../contract/dashboard/team.ts';
import { invalid } from '../../contract/errors.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { refuseOtherOrigins } from './sessions/same-origin.ts';
import { authenticatorOf, currentSession } from './sessions/sessions.ts';
import { signIn } from './sessions/sign-in.ts';
import { acceptAsNewUser, acceptAsUser, previewInvitation } from './team/accept-invitation.ts';
import { requestPasswordReset, resetPassword, userOfResetLink } from './users/password-resets.ts';
import { refuseIfPasswordsOff } from './users/passwords.ts';
import { hasUsers } from './users/users.ts';

/** Under `/api/v1/auth`: what somebody does before they have a session. */
export function authRoutes(routes: Routes, services: Services): void {
  const { settings, db } = services;
  routes.addHook('onRequest', async (request) => refuseOtherOrigins(settings, request));

  routes.get('/status', async () => ({ hasAccounts: await hasUsers(db) }));

  routes.post('/sign-in/email', { schema: { body: signInRequest } }, async ({ body }, reply) => ({
    user: await signIn(services, reply, body),
  }));

  routes.post('/sign-out', async (request, reply) => {
    const cookies = await (await authenticatorOf(services)).signOut(request.headers.cookie ?? '');
    // better-auth hides a failure to delete the session, which must not pass for a sign-out.
    const survivor = await currentSession(services, request);
    if (survivor) await db.query.deleteFrom('user_sessions').where('id', '=', survivor.id).execute();
    return reply.header('set-cookie', cookies).send({ success: true });
  });

  routes.post(
    '/forgot-password',
    { schema: { body: forgotPasswordRequest } },
    async ({ body, ip }, reply) => {
      await requestPasswordReset(services, body.email, ip);
      return reply.code(202).send({ success: true });
    },
  );

  routes.get('/reset-password', { schema: { querystring: linkToken } }, async ({ query }) => ({
    email: (await userOfResetLink(services, db, query.token)).email,
  }));

  routes.post('/reset-password', { schema: { body: resetPasswordRequest } }, async ({ body, ip }, reply) => {
    const { email } = await resetPassword(services, body, ip);
    return { user: await signIn(services, reply, { email, password: body.password }, { justChosen: true }) };
  });

  routes.get('/invitation', { schema: { querystring: linkToken } }, async ({ query }) => ({
    invitation: await previewInvitation(services, query.token),
  }));

  routes.post(
    '/invitation',
    { schema: { body: invitationAnswer.extend(linkToken.shape) } },
    async (request, reply) => {
      const { token, name, password } = request.body;
      const { email, hasAccount } = await previewInvitation(services, token);
      if (hasAccount) {
        const user = (await currentSession(services, request))?.user;
        return { workspaceId: await acceptAsUser(services, token, user, request.ip) };
      }
      refuseIfPasswordsOff(settings);
      if (password === undefined) throw invalid('password', 'Choose a password for your new account.');
      const workspaceId = await acceptAsNewUser(services, token, { name, password }, request.ip);
      await signIn(services, reply, { email, password }, { justChosen: true });
      return { workspaceId };
    },
  );
}
