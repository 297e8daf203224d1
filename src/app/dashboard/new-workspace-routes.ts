import {
  finishSignUpRequest,
  linkToken,
  newWorkspaceRequest,
  setupRequest,
  signUpRequest,
  type User,
} from '../../contract/dashboard/accounts.ts';
import { ApiError, invalid } from '../../contract/errors.ts';
import { DEFAULT_PLAN } from '../../contract/plans.ts';
import {
  actorOf,
  checkSetupToken,
  currentSession,
  insertMembership,
  insertUser,
  lockUsers,
  previewSignUp,
  redeemSignUp,
  refuseOtherOrigins,
  requestSignUp,
  signedInUser,
  signIn,
} from '../../features/accounts/index.ts';
import { recordAudit } from '../../features/audit/index.ts';
import { insertProject } from '../../features/projects/index.ts';
import {
  insertWorkspace,
  listWorkspaces,
  renameWorkspace,
  type Workspace,
} from '../../features/workspaces/index.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { hashPassword } from '../../platform/signing/passwords.ts';
import { DEFAULT_WORKSPACE } from '../first-workspace.ts';

async function insertOwnedWorkspace(
  services: Services,
  tx: Transaction,
  { user, address }: { user: User; address: string },
  wanted: { name: string; plan: string },
): Promise<Workspace> {
  const workspace = await insertWorkspace(services, tx, wanted);
  const actor = actorOf(user, workspace.id, address);
  await insertMembership(services, tx, { ...actor, role: 'owner' });
  const summary = `Created the workspace "${workspace.name}"`;
  await recordAudit(services, tx, actor, { action: 'workspace.created', targetId: workspace.id, summary });
  await insertProject(services, tx, actor, { name: 'Default' });
  return workspace;
}

/** In local mode the first account takes over the workspace whose key the first start printed. */
async function workspaceToTakeOver({ settings, db }: Services): Promise<Workspace | undefined> {
  return settings.localMode ? (await listWorkspaces(db, 1))[0] : undefined;
}

function signUpRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.post('/auth/sign-up', { schema: { body: signUpRequest } }, async ({ body, ip }, reply) => {
    await requestSignUp(services, body.email, ip);
    return reply.code(202).send({ success: true });
  });

  routes.get('/auth/sign-up/finish', { schema: { querystring: linkToken } }, ({ query }) =>
    previewSignUp(services, db, query.token),
  );

  routes.post('/auth/sign-up/finish', { schema: { body: finishSignUpRequest } }, async (request, reply) => {
    const { token, name, workspaceName = DEFAULT_WORKSPACE.name } = request.body;
    const address = request.ip;
    const { email, hasAccount } = await previewSignUp(services, db, token);
    const password = hasAccount ? null : request.body.password;
    if (password === undefined) throw invalid('password', 'Choose a password for your new account.');
    const passwordHash = password && (await hashPassword(password));
    const signedIn = (await currentSession(services, request))?.user;
    const made = await db.transaction(async (tx) => {
      const user = await redeemSignUp(services, tx, token, { name, passwordHash, signedIn });
      const wanted = { name: workspaceName, plan: DEFAULT_PLAN };
      return { user, workspaceId: (await insertOwnedWorkspace(services, tx, { user, address }, wanted)).id };
    });
    if (password) await signIn(services, reply, { email, password }, { justChosen: true });
    return reply.code(201).send(made);
  });
}

/** The ways in which a browser makes a workspace: the set-up link, a sign-up, and the administrator. */
export function newWorkspaceRoutes(routes: Routes, services: Services): void {
  const { db, settings } = services;
  routes.addHook('onRequest', async (request) => refuseOtherOrigins(settings, request));
  signUpRoutes(routes, services);

  routes.get('/auth/setup', { schema: { querystring: linkToken } }, async ({ query }) => {
    await checkSetupToken(services, db, query.token);
    return { workspaceName: (await workspaceToTakeOver(services))?.name ?? null };
  });

  routes.post('/auth/setup', { schema: { body: setupRequest } }, async ({ body, ip: address }, reply) => {
    const { token, name, email, workspaceName } = body;
    await checkSetupToken(services, db, token);
    const password = settings.oidc?.isOnly ? null : body.password;
    if (password === undefined) throw invalid('password', 'Choose a password for your new account.');
    const passwordHash = password && (await hashPassword(password));
    const existing = await workspaceToTakeOver(services);
    const { actor, user } = await db.transaction(async (tx) => {
      await lockUsers(tx);
      await checkSetupToken(services, tx, token);
      const user = await insertUser(services, tx, { email, name, passwordHash });
      const wanted = { ...DEFAULT_WORKSPACE, name: workspaceName ?? DEFAULT_WORKSPACE.name };
      const { id } = existing ?? (await insertOwnedWorkspace(services, tx, { user, address }, wanted));
      const owner = actorOf(user, id, address);
      if (existing) await insertMembership(services, tx, { ...owner, role: 'owner' });
      await recordAudit(services, tx, owner, {
        action: 'member.joined',
        targetId: user.id,
        summary: 'Set up the server, and joined as owner',
      });
      return { actor: owner, user };
    });
    if (workspaceName !== undefined) await renameWorkspace(services, actor, { name: workspaceName });
    if (password) await signIn(services, reply, { email, password }, { justChosen: true });
    return reply.code(201).send({ user, workspaceId: actor.workspaceId });
  });

  routes.post(
    '/workspaces',
    {
      schema: { body: newWorkspaceRequest },
      // Each workspace has limits of its own, so whoever could make more would have no limits at all.
      async onRequest(request) {
        if ((await signedInUser(services, request)).isAdministrator) return;
        throw new ApiError(
          'FORBIDDEN',
          "Only this server's administrator can make a workspace. Ask them for one.",
        );
      },
    },
    async (request, reply) => {
      const maker = { user: await signedInUser(services, request), address: request.ip };
      const workspace = await db.transaction((tx) => insertOwnedWorkspace(services, tx, maker, request.body));
      return reply.code(201).send({ workspace });
    },
  );
}
