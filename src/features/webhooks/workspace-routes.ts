import {
  deliveryParams,
  deliveryQuery,
  newWebhook,
  resendSince,
  rotation,
  webhookChanges,
  webhookParams,
} from '../../contract/dashboard/webhooks.ts';
import { pageQuery } from '../../contract/schemas/common.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { getDelivery, listDeliveries } from './log/delivery-queries.ts';
import { createWebhook, deleteWebhook, rotateSecret, updateWebhook } from './manage-webhooks.ts';
import { resendDelivery, resendFailed, sendTestEvent } from './send-on-request.ts';
import { getWebhookRow, listWebhooks, toWebhook } from './webhook-queries.ts';

/** Reading needs it too: an endpoint's URL can hold a token, and logged bodies hold working download URLs. */
const config = { permission: 'webhook:manage' } as const;
const params = webhookParams;

function endpointRoutes(routes: Routes, services: Services): void {
  routes.get('/webhooks', { config, schema: { querystring: pageQuery } }, ({ member, query }) =>
    listWebhooks(services, member, query),
  );

  routes.post('/webhooks', { config, schema: { body: newWebhook } }, async ({ member, body }, reply) =>
    reply.code(201).send(await createWebhook(services, member, body)),
  );

  routes.get('/webhooks/:webhookId', { config, schema: { params } }, async (request) => ({
    webhook: toWebhook(services, await getWebhookRow(services.db, request.member, request.params.webhookId)),
  }));

  routes.patch(
    '/webhooks/:webhookId',
    { config, schema: { params, body: webhookChanges } },
    async (request) => ({
      webhook: await updateWebhook(services, request.member, request.params.webhookId, request.body),
    }),
  );

  routes.delete('/webhooks/:webhookId', { config, schema: { params } }, async (request) => {
    await deleteWebhook(services, request.member, request.params.webhookId);
    return { success: true };
  });

  routes.post(
    '/webhooks/:webhookId/rotate-secret',
    { config, schema: { params, body: rotation.nullish() } },
    (request) =>
      rotateSecret(services, request.member, request.params.webhookId, request.body ?? { overlap: false }),
  );
}

function deliveryRoutes(routes: Routes, services: Services): void {
  routes.post('/webhooks/:webhookId/test', { config, schema: { params } }, async (request, reply) =>
    reply
      .code(202)
      .send({ delivery: await sendTestEvent(services, request.member, request.params.webhookId) }),
  );

  routes.post(
    '/webhooks/:webhookId/resend-failed',
    { config, schema: { params, body: resendSince } },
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
    { config, schema: { params, querystring: deliveryQuery } },
    (request) => listDeliveries(services.db, request.member, request.params.webhookId, request.query),
  );

  const one = { config, schema: { params: deliveryParams } };
  routes.get('/webhooks/:webhookId/deliveries/:deliveryId', one, (request) =>
    getDelivery(services.db, request.member, request.params.webhookId, request.params.deliveryId),
  );

  routes.post('/webhooks/:webhookId/deliveries/:deliveryId/resend', one, async (request, reply) => {
    const { webhookId, deliveryId } = request.params;
    return reply
      .code(202)
      .send({ delivery: await resendDelivery(services, request.member, webhookId, deliveryId) });
  });
}

export function workspaceRoutes(routes: Routes, services: Services): void {
  endpointRoutes(routes, services);
  deliveryRoutes(routes, services);
}
