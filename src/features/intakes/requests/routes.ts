import type { FastifyRequest } from 'fastify';
import * as wire from '../../../contract/intakes/requests.ts';
import { pageOf, success } from '../../../contract/schemas/common.ts';
import { sendCsv } from '../../../platform/http/csv.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { asSegment } from '../inbox/archive-entries.ts';
import { manage, oneIntake, tags, view } from '../route-options.ts';
import { actOnRequest, actOnRequests, changeRequest } from './actions.ts';
import { createRequests } from './ask.ts';
import { countRequests, getBoardRow, listRequests, requestRows, toRequest } from './board.ts';

const ALL = '/intakes/:intakeId/requests';
const ONE = `${ALL}/:requestId`;
const givesRequest = { tags, params: wire.requestParams, response: { 200: wire.requestReply } };

const PLAIN_ACTIONS = [
  ['resend', 'Mail the same link again'],
  ['remind', 'Mail a reminder of what is still owed'],
  ['revoke', 'End the link, and keep its files'],
] as const;

export function requestRoutes(routes: Routes, services: Services): void {
  const { db } = services;
  const read = async (
    { member, intake }: FastifyRequest,
    id: string,
  ): Promise<{ request: wire.IntakeRequest }> => ({
    request: toRequest(services, member, intake, await getBoardRow(db, intake.id, id)),
  });

  routes.post(
    ALL,
    {
      config: manage,
      schema: {
        ...oneIntake,
        operationId: 'createRequests',
        summary: 'Ask people for files, each with a link of their own',
        description: "Mail goes out in the background. Each request's `lastMail` says what became of it.",
        body: wire.newRequests,
        response: { 201: wire.createdRequests },
      },
    },
    async ({ member, intake, body }, reply) =>
      reply.code(201).send(await createRequests(services, member, intake.id, body)),
  );

  routes.get(
    ALL,
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'listRequests',
        summary: 'List requests, newest first',
        querystring: wire.requestQuery,
        response: { 200: pageOf(wire.intakeRequest) },
      },
    },
    ({ member, intake, query }) => listRequests(services, member, intake, query),
  );

  routes.get(
    `${ALL}/counts`,
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'countRequests',
        summary: 'Count requests by status',
        querystring: wire.requestSearch,
        response: { 200: wire.requestCounts },
      },
    },
    ({ intake, query }) => countRequests(services, intake, query.q),
  );

  routes.get(
    `${ALL}/export`,
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'exportRequests',
        summary: 'Export requests and their links',
        querystring: wire.requestFilter,
        produces: ['text/csv'],
      },
    },
    async ({ member, intake, query }, reply) => {
      await auditIntake(services, db, member, intake, 'request.exported', 'Exported the requests of');
      return sendCsv(
        reply,
        `${asSegment(intake.name)} requests.csv`,
        requestRows(services, member, intake, query),
      );
    },
  );

  routes.post(
    `${ALL}/bulk`,
    {
      config: manage,
      schema: {
        ...oneIntake,
        operationId: 'actOnRequests',
        summary: 'Do one thing to many requests',
        body: wire.bulkAction,
        response: { 200: wire.bulkResult },
      },
    },
    ({ member, intake, body }) => actOnRequests(services, member, intake.id, body),
  );

  routes.get(
    ONE,
    { config: view, schema: { ...givesRequest, operationId: 'getRequest', summary: 'Read a request' } },
    (request) => read(request, request.params.requestId),
  );

  routes.patch(
    ONE,
    {
      config: manage,
      schema: {
        ...givesRequest,
        operationId: 'updateRequest',
        summary: 'Change a request',
        description:
          'The address can change until a file has come. It then gets a new link, which is not mailed.',
        body: wire.requestChange,
      },
    },
    async (request) => {
      const { member, intake, params, body } = request;
      await changeRequest(services, member, intake.id, params.requestId, body);
      return read(request, params.requestId);
    },
  );

  for (const [action, summary] of PLAIN_ACTIONS) {
    routes.post(
      `${ONE}/${action}`,
      { config: manage, schema: { ...givesRequest, operationId: `${action}Request`, summary } },
      async (request) => {
        const { member, intake, params } = request;
        await actOnRequest(services, member, intake.id, params.requestId, { action });
        return read(request, params.requestId);
      },
    );
  }

  routes.post(
    `${ONE}/new-link`,
    {
      config: manage,
      schema: {
        ...givesRequest,
        operationId: 'replaceRequestLink',
        summary: 'Replace the link, revoked or not, and keep its files',
        body: wire.newLink,
      },
    },
    async (request) => {
      const { member, intake, params, body } = request;
      await actOnRequest(services, member, intake.id, params.requestId, { action: 'new_link', ...body });
      return read(request, params.requestId);
    },
  );

  routes.delete(
    ONE,
    {
      config: manage,
      schema: {
        ...givesRequest,
        operationId: 'eraseRequest',
        summary: 'Erase a request, with its address, submission and files',
        response: { 200: success },
      },
    },
    async ({ member, intake, params }) => {
      await actOnRequest(services, member, intake.id, params.requestId, { action: 'erase' });
      return { success: true as const };
    },
  );
}
