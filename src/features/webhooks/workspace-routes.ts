import * as wire from '../../contract/dashboard/webhooks.ts';
import { counted, pageOf, pageQuery, success } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getDelivery, listDeliveries } from './log/delivery-queries.ts';
import { createWebhook, deleteWebhook, rotateSecret, updateWebhook } from './manage-webhooks.ts';
import { resendDelivery, resendFailed, sendTestEvent } from './send-on-request.ts';
import { getWebhookRow, listWebhooks, toWebhook } from './webhook-queries.ts';

const tags = ['Webhook endpoints'];
/** Reading needs it too: an endpoint's URL can hold a token, and logged bodies hold working download URLs. */
const config = { permission: 'webhook:manage' } as const;
const params = wire.webhookParams;

function endpointRoutes(routes: Routes, services: Services): void {
  routes.get(
    '/webhooks',
    {
      config,
      schema: {
        tags,
        operationId: 'listWebhooks',
        summary: 'List endpoints',
        querystring: pageQuery,
        response: { 200: pageOf(wire.webhook) },
      },
    },
    ({ member, query }) => listWebhooks(services, member, query),
  );

  routes.post(
    '/webhooks',
    {
      config,
      schema: {
        tags,
        operationId: 'createWebhook',
        summary: 'Register an endpoint',
        body: wire.newWebhook,
        response: { 201: wire.webhookWithSecret },
      },
    },
    async ({ member, body }, reply) => reply.code(201).send(await createWebhook(services, member, body)),
  );

  routes.get(
    '/webhooks/:webhookId',
    {
      config,
      schema: {
        tags,
        operationId: 'getWebhook',
        summary: 'Read an endpoint',
        params,
        response: { 200: wire.webhookReply },
      },
    },
    async (request) => ({
      webhook: toWebhook(
        services,
        await getWebhookRow(services.db, request.member, request.params.webhookId),
      ),
    }),
  );

  routes.patch(
    '/webhooks/:webhookId',
    {
      config,
      schema: {
        tags,
        operationId: 'updateWebhook',
        summary: 'Change, disable or enable an endpoint',
        params,
        body: wire.webhookChanges,
        response: { 200: wire.webhookReply },
      },
    },
    async (request) => ({
      webhook: await updateWebhook(services, request.member, request.params.webhookId, request.body),
    }),
  );

  routes.delete(
    '/webhooks/:webhookId',
    {
      config,
      schema: {
        tags,
        operationId: 'deleteWebhook',
        summary: 'Delete an endpoint',
        params,
        response: { 200: success },
      },
    },
    async (request) => {
      await deleteWebhook(services, request.member, request.params.webhookId);
      return { success: true as const };
    },
  );

  routes.post(
    '/webhooks/:webhookId/rotate-secret',
    {
      config,
      schema: {
        tags,
        operationId: 'rotateWebhookSecret',
        summary: 'Give an endpoint a new secret',
        description:
          'With `overlap`, deliveries are signed with the previous secret as well until `previousSecretExpiresAt`.',
        params,
        body: wire.rotation.nullish(),
        response: { 200: wire.webhookWithSecret },
      },
    },
    (request) =>
      rotateSecret(services, request.member, request.params.webhookId, request.body ?? { overlap: false }),
  );
}

function deliveryRoutes(routes: Routes, services: Services): void {
  routes.post(
    '/webhooks/:webhookId/test',
    {
      config,
      schema: {
        tags,
        operationId: 'sendTestEvent',
        summary: 'Send a test event',
        params,
        response: { 202: wire.deliveryReply },
      },
    },
    async (request, reply) =>
      reply
        .code(202)
        .send({ delivery: await sendTestEvent(services, request.member, request.params.webhookId) }),
  );

  routes.post(
    '/webhooks/:webhookId/resend-failed',
    {
      config,
      schema: {
        tags,
        operationId: 'resendFailedDeliveries',
        summary: 'Resend what has failed since a time',
        params,
        body: wire.resendSince,
        response: { 202: counted },
      },
    },
    async (request, reply) => {
      const count = await resendFailed(
        services,
        request.member,
        request.params.webhookId,
        Date.parse(request.body.since),
      );
      return reply.code(202).send({ count });
    },
  );

  routes.get(
    '/webhooks/:webhookId/deliveries',
    {
      config,
      schema: {
        tags,
        operationId: 'listDeliveries',
        summary: 'List deliveries, newest first',
        params,
        querystring: wire.deliveryQuery,
        response: { 200: pageOf(wire.delivery) },
      },
    },
    (request) => listDeliveries(services.db, request.member, request.params.webhookId, request.query),
  );

  routes.get(
    '/webhooks/:webhookId/deliveries/:deliveryId',
    {
      config,
      schema: {
        tags,
        operationId: 'getDelivery',
        summary: 'Read a delivery and its attempts',
        params: wire.deliveryParams,
        response: { 200: wire.deliveryDetail },
      },
    },
    (request) =>
      getDelivery(services.db, request.member, request.params.webhookId, request.params.deliveryId),
  );

  routes.post(
    '/webhooks/:webhookId/deliveries/:deliveryId/resend',
    {
      config,
      schema: {
        tags,
        operationId: 'resendDelivery',
        summary: 'Resend a delivery',
        params: wire.deliveryParams,
        response: { 202: wire.deliveryReply },
      },
    },
    async (request, reply) => {
      const { webhookId, deliveryId } = request.params;
      return reply
        .code(202)
        .send({ delivery: await resendDelivery(services, request.member, webhookId, deliveryId) });
    },
  );
}

export function workspaceRoutes(routes: Routes, services: Services): void {
  endpointRoutes(routes, services);
  deliveryRoutes(routes, services);
}
