import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import {
  type AccountSecurity,
  codeRequest,
  confirmation,
  newPasskeyRequest,
  secondFactorRule,
  secondFactorRuleChange,
} from '../../../contract/dashboard/sign-in.ts';
import { pathId } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { confirmIdentity, usablePasswordHash } from '../sessions/confirm.ts';
import { endSession, listSessions } from '../sessions/own-sessions.ts';
import { type Caller, renewRecoveryCodes } from './change-factors.ts';
import { factorsOf } from './factors.ts';
import { addPasskey, creationOptions, listPasskeys, removePasskey } from './passkeys.ts';
import { recoveryCodesLeft } from './recovery-codes.ts';
import { beginTotp, confirmTotp, removeTotp } from './totp.ts';
import { readRule, setRule } from './workspace-rule.ts';

const params = z.object({ id: pathId });
const confirming = { schema: { body: confirmation } };

const callerOf = ({ session, ip }: FastifyRequest): Caller => ({ ...session, address: ip });

/** Among the routes of one's own account. Those that take a password are under `/auth`, where a browser is known. */
export function securityRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  async function confirmed(request: FastifyRequest & { body: { password?: string } }): Promise<Caller> {
    await confirmIdentity(services, request, request.session, request.body.password);
    return callerOf(request);
  }

  routes.get(
    '/me/security',
    async ({ session: { user } }): Promise<AccountSecurity> => ({
      hasPassword: (await usablePasswordHash(services, user.id)) !== undefined,
      totp: (await factorsOf(db, user.id)).totp,
      passkeys: await listPasskeys(db, user.id),
      recoveryCodesLeft: await recoveryCodesLeft(db, user.id),
    }),
  );

  routes.get('/me/sessions', async ({ session }) => ({ items: await listSessions(services, session) }));

  routes.delete('/me/sessions/:id', { schema: { params } }, async ({ session, params: { id }, ip }) => {
    await endSession(services, session, id, ip);
    return { success: true };
  });

  routes.post('/auth/factors/totp', confirming, async (request) => ({
    uri: await beginTotp(services, (await confirmed(request)).user),
  }));

  routes.post('/auth/factors/totp/confirm', { schema: { body: codeRequest } }, (request) =>
    confirmTotp(services, callerOf(request), request.body.code),
  );

  routes.delete('/auth/factors/totp', confirming, async (request) => {
    await removeTotp(services, await confirmed(request));
    return { success: true };
  });

  routes.post('/auth/factors/passkeys/options', confirming, async (request) =>
    creationOptions(services, await confirmed(request)),
  );

  routes.post('/auth/factors/passkeys', { schema: { body: newPasskeyRequest } }, (request) =>
    addPasskey(services, callerOf(request), request.body),
  );

  routes.delete('/auth/factors/passkeys/:id', { schema: { params, body: confirmation } }, async (request) => {
    await removePasskey(services, await confirmed(request), request.params.id);
    return { success: true };
  });

  routes.post('/auth/factors/recovery-codes', confirming, async (request) => ({
    recoveryCodes: await renewRecoveryCodes(services, await confirmed(request)),
  }));
}

export function secondFactorRuleRoutes(routes: Routes, services: Services): void {
  const shared = { tags: ['Team'], response: { 200: secondFactorRule } };

  routes.get(
    '/second-factor',
    {
      config: { permission: 'member:manage' },
      schema: {
        ...shared,
        operationId: 'getSecondFactorRule',
        summary: 'See whether a second factor is required, and who has none',
      },
    },
    ({ member }) => readRule(services.db, member.workspaceId),
  );

  routes.put(
    '/second-factor',
    {
      config: { permission: 'workspace:manage', peopleOnly: true },
      schema: {
        ...shared,
        operationId: 'setSecondFactorRule',
        summary: 'Require a second factor, or stop',
        body: secondFactorRuleChange,
      },
    },
    ({ member, body }) => setRule(services, member, body.required),
  );
}
