import * as z from 'zod';
import { renameRequest } from '../../contract/dashboard/accounts.ts';
import {
  invitation,
  issuedInvitation,
  newInvitation,
  roleChange,
  teamMember,
} from '../../contract/dashboard/team.ts';
import { workspaceReply } from '../../contract/dashboard/workspace.ts';
import { pageOf, pageQuery, pathId, success } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getWorkspace, renameWorkspace } from '../workspaces/index.ts';
import { invite, listInvitations, revokeInvitation } from './team/invitations.ts';
import { changeRole, listMembers, removeMember } from './team/members.ts';

const tags = ['Team'];
const view = { permission: 'workspace:view' } as const;
const manage = { permission: 'member:manage' } as const;
const change = { ...manage, peopleOnly: true } as const;
const oneMember = { params: z.object({ userId: pathId }) };
const oneInvitation = { params: z.object({ invitationId: pathId }) };

export function teamRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.get(
    '',
    {
      config: { ...view, whileSuspended: true },
      schema: {
        tags,
        operationId: 'getWorkspace',
        summary: 'Read the workspace',
        response: { 200: workspaceReply },
      },
    },
    async ({ member }) => ({
      workspace: await getWorkspace(db, member.workspaceId),
    }),
  );

  routes.patch(
    '',
    {
      config: { permission: 'workspace:manage' },
      schema: {
        tags,
        operationId: 'renameWorkspace',
        summary: 'Rename the workspace',
        body: renameRequest,
        response: { 200: workspaceReply },
      },
    },
    async ({ member, body }) => ({
      workspace: await renameWorkspace(services, member, body),
    }),
  );

  routes.get(
    '/members',
    {
      config: view,
      schema: {
        tags,
        operationId: 'listMembers',
        summary: 'List members',
        querystring: pageQuery,
        response: { 200: pageOf(teamMember) },
      },
    },
    ({ member, query }) => listMembers(db, member.workspaceId, query),
  );

  routes.patch(
    '/members/:userId',
    {
      config: change,
      schema: {
        tags,
        operationId: 'changeMemberRole',
        summary: "Change a member's role or projects",
        description: 'What is left out stays as it is, except that a new owner loses their limit.',
        ...oneMember,
        body: roleChange,
        response: { 200: z.object({ member: teamMember }) },
      },
    },
    async (request) => ({
      member: await changeRole(services, request.member, request.params.userId, request.body),
    }),
  );

  routes.delete(
    '/members/:userId',
    {
      config: change,
      schema: {
        tags,
        operationId: 'removeMember',
        summary: 'Remove a member',
        ...oneMember,
        response: { 200: success },
      },
    },
    async (request) => {
      await removeMember(services, request.member, request.params.userId);
      return { success: true as const };
    },
  );

  routes.get(
    '/invitations',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'listInvitations',
        summary: 'List open invitations',
        querystring: pageQuery,
        response: { 200: pageOf(invitation) },
      },
    },
    ({ member, query }) => listInvitations(services, member.workspaceId, query),
  );

  routes.post(
    '/invitations',
    {
      config: change,
      schema: {
        tags,
        operationId: 'createInvitation',
        summary: 'Invite somebody',
        body: newInvitation,
        response: { 201: issuedInvitation },
      },
    },
    async ({ member, body }, reply) => reply.code(201).send(await invite(services, member, body)),
  );

  routes.delete(
    '/invitations/:invitationId',
    {
      config: change,
      schema: {
        tags,
        operationId: 'revokeInvitation',
        summary: 'Revoke an invitation',
        ...oneInvitation,
        response: { 200: success },
      },
    },
    async (request) => {
      await revokeInvitation(services, request.member, request.params.invitationId);
      return { success: true as const };
    },
  );
}
