import * as z from 'zod';
import { renameRequest } from '../../contract/dashboard/accounts.ts';
import { newInvitation, roleChange } from '../../contract/dashboard/team.ts';
import { pageQuery, pathId } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getWorkspace, renameWorkspace } from '../workspaces/index.ts';
import { invite, listInvitations, revokeInvitation } from './team/invitations.ts';
import { changeRole, listMembers, removeMember } from './team/members.ts';

const view = { permission: 'workspace:view' } as const;
const manage = { permission: 'member:manage' } as const;
const oneMember = { params: z.object({ userId: pathId }) };
const oneInvitation = { params: z.object({ invitationId: pathId }) };

export function teamRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.get('', { config: view }, async ({ member }) => ({
    workspace: await getWorkspace(db, member.workspaceId),
  }));

  routes.patch(
    '',
    { config: { permission: 'workspace:manage' }, schema: { body: renameRequest } },
    async ({ member, body }) => ({
      workspace: await renameWorkspace(services, member, body),
    }),
  );

  routes.get('/members', { config: view, schema: { querystring: pageQuery } }, ({ member, query }) =>
    listMembers(db, member.workspaceId, query),
  );

  routes.patch(
    '/members/:userId',
    { config: manage, schema: { ...oneMember, body: roleChange } },
    async (request) => ({
      member: await changeRole(services, request.member, request.params.userId, request.body),
    }),
  );

  routes.delete('/members/:userId', { config: manage, schema: oneMember }, async (request) => {
    await removeMember(services, request.member, request.params.userId);
    return { success: true };
  });

  routes.get('/invitations', { config: manage, schema: { querystring: pageQuery } }, ({ member, query }) =>
    listInvitations(services, member.workspaceId, query),
  );

  routes.post(
    '/invitations',
    { config: manage, schema: { body: newInvitation } },
    async ({ member, body }, reply) => reply.code(201).send(await invite(services, member, body)),
  );

  routes.delete('/invitations/:invitationId', { config: manage, schema: oneInvitation }, async (request) => {
    await revokeInvitation(services, request.member, request.params.invitationId);
    return { success: true };
  });
}
