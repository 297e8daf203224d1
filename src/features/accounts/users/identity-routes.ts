import { changeAddressRequest, linkToken } from '../../../contract/dashboard/accounts.ts';
import { confirmation } from '../../../contract/dashboard/sign-in.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { confirmIdentity } from '../sessions/confirm.ts';
import { accountKey, knownBrowserCookie } from '../sessions/password-throttle.ts';
import { addressOfLink, confirmAddressChange, requestAddressChange } from './change-address.ts';
import { deleteAccount } from './delete-account.ts';
import { passwordHashOf } from './passwords.ts';

/** Changing one's address, and deleting one's account. Under `/auth`, where a known browser sends its cookie. */
export function identityRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.post('/auth/change-email', { schema: { body: changeAddressRequest } }, async (request, reply) => {
    const { session, body, ip } = request;
    await confirmIdentity(services, request, session, body.password);
    await requestAddressChange(services, session.user, body.email, ip);
    return reply.code(202).send({ email: body.email });
  });

  routes.get('/auth/confirm-email', { schema: { querystring: linkToken } }, async ({ session, query }) => ({
    email: await addressOfLink(services, db, session.user, query.token),
  }));

  routes.post(
    '/auth/confirm-email',
    { schema: { body: linkToken } },
    async ({ session, body, ip }, reply) => {
      const user = await confirmAddressChange(services, session, body.token, ip);
      const account = accountKey(user.email, await passwordHashOf(db, user.id));
      reply.header('set-cookie', knownBrowserCookie(services, account));
      return { user };
    },
  );

  routes.post('/auth/delete-account', { schema: { body: confirmation } }, async (request) => {
    await confirmIdentity(services, request, request.session, request.body.password);
    await deleteAccount(services, request.session.user.id, request.ip);
    return { success: true };
  });
}
