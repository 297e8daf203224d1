import { DAY, HOUR, systemClock } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { authRoutes } from './auth-routes.ts';
import { secondFactorRuleRoutes } from './factors/security-routes.ts';
import { signInRoutes } from './factors/sign-in-routes.ts';
import { SEALED_TOTP } from './factors/totp.ts';
import { oidcRoutes } from './oidc/routes.ts';
import { ownAccountRoutes } from './own-account-routes.ts';
import { MAIL_OWNER, mailOwner } from './team/mail-owners.ts';
import { disbandTeam } from './team/memberships.ts';
import { tokenRoutes } from './tokens/routes.ts';
import { MAIL_RESET_LINK, mailResetLink } from './users/password-resets.ts';
import { MAIL_SIGN_UP_LINK, mailSignUpLink } from './users/sign-ups.ts';
import { teamRoutes } from './workspace-routes.ts';

export { recoverAccount } from './factors/change-factors.ts';
export { confirmSignedIn } from './sessions/confirm.ts';
export { refuseOtherOrigins } from './sessions/same-origin.ts';
export { currentSession, signedInUser } from './sessions/sessions.ts';
export { signIn } from './sessions/sign-in.ts';
export { guardWorkspaceRoutes } from './team/guard-workspace-routes.ts';
export { invite } from './team/invitations.ts';
export { mailOwners, type OwnerNotice } from './team/mail-owners.ts';
export { insertMembership, memberAddress, ownerAddresses } from './team/memberships.ts';
export { checkIsOwner } from './team/team-rules.ts';
export { createAccessToken, listAccessTokens, revokeAccessToken } from './tokens/manage-tokens.ts';
export { actorOf } from './users/account-audit.ts';
export { setAdministrator } from './users/change-account.ts';
export { prepareOwner } from './users/first-owner.ts';
export { issueResetLink, overwritePassword } from './users/password-resets.ts';
export { refuseIfPasswordsOff } from './users/passwords.ts';
export { checkSetupToken, setupLink } from './users/setup.ts';
export { previewSignUp, redeemSignUp, requestSignUp } from './users/sign-ups.ts';
export { findUser, insertUser, listUsers, lockUsers } from './users/users.ts';

/** So that the dashboard can still show that an invitation or a token lapsed. */
const EXPIRED_KEPT_MS = 30 * DAY;

async function pruneExpired({ db, clock }: Services): Promise<void> {
  // better-auth dates sessions by the wall clock.
  await deleteOlderThan(db, 'user_sessions', 'expires_at', systemClock.now());
  await deleteOlderThan(db, 'password_resets', 'expires_at', clock.now());
  await deleteOlderThan(db, 'sign_ups', 'expires_at', clock.now());
  await deleteOlderThan(db, 'sign_in_steps', 'expires_at', clock.now());
  await deleteOlderThan(db, 'address_changes', 'expires_at', clock.now());
  await deleteOlderThan(db, 'invitations', 'expires_at', clock.now() - EXPIRED_KEPT_MS);
  await deleteOlderThan(db, 'access_tokens', 'expires_at', clock.now() - EXPIRED_KEPT_MS);
}

export const accounts: Feature = {
  sealedColumns: [SEALED_TOTP],
  async openRoutes(app, services) {
    for (const add of [authRoutes, signInRoutes, oidcRoutes])
      await app.register(async (routes: Routes) => add(routes, services), { prefix: '/api/v1/auth' });
    await app.register(async (routes: Routes) => ownAccountRoutes(routes, services), { prefix: '/api/v1' });
  },
  workspaceRoutes(routes, services) {
    teamRoutes(routes, services);
    tokenRoutes(routes, services);
    secondFactorRuleRoutes(routes, services);
  },
  closeWorkspace: (_services, tx, workspaceId) => disbandTeam(tx, workspaceId),
  purgeWorkspace: ({ db }, { workspaceId }) => db.transaction((tx) => disbandTeam(tx, workspaceId)),
  work(services) {
    services.queue.work(MAIL_RESET_LINK, (request) => mailResetLink(services, request));
    services.queue.work(MAIL_SIGN_UP_LINK, ({ id }) => mailSignUpLink(services, id));
    services.queue.work(MAIL_OWNER, (owed) => mailOwner(services, owed));
    services.queue.schedule({ name: 'prune-accounts', everyMs: HOUR, run: () => pruneExpired(services) });
  },
};
