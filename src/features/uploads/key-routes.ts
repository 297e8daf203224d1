import { success } from '../../contract/schemas/common.ts';
import * as wire from '../../contract/schemas/uploads.ts';
import { leaveBodiesUnread } from '../../platform/http/json-body.ts';
import type { Routes } from '../../platform/http/routes.ts';
import { rateLimitHeaders } from '../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../platform/services.ts';
import { keyActor, noteUse } from '../audit/index.ts';
import { requestFetch } from './fetch/request-fetch.ts';
import { receiveForm } from './receive/form.ts';
import { idempotencyKeyOf } from './sessions/idempotency.ts';
import { cancelSession, completeUpload, createSession, readSession } from './sessions/operations.ts';

const tags = ['Uploads'];

export async function keyRoutes(routes: Routes, services: Services): Promise<void> {
  routes.post(
    '/uploads/session',
    {
      config: { keyPermissions: ['files.write'] },
      schema: {
        tags,
        operationId: 'createUploadSession',
        summary: 'Create an upload session',
        headers: wire.idempotencyHeaders,
        body: wire.newSession,
        response: { 201: wire.createdSession },
      },
    },
    async ({ apiKey, ip, body, headers }, reply) => {
      const idempotencyKey = idempotencyKeyOf(apiKey.apiKeyId, headers['idempotency-key']);
      const { created, rate } = await createSession(services, { via: 'api', ...apiKey }, body, {
        idempotencyKey,
      });
      noteUse(services, keyActor({ apiKey, ip }), created.fileId, 'file.upload_started');
      return reply.code(201).headers(rateLimitHeaders(rate)).send(created);
    },
  );

  routes.post(
    '/uploads/complete',
    {
      config: { keyPermissions: ['files.write'] },
      schema: {
        tags,
        operationId: 'completeUpload',
        summary: 'Complete an upload',
        body: wire.uploadReference,
        response: { 202: wire.completion },
      },
    },
    async ({ apiKey, body }, reply) =>
      reply.code(202).send(await completeUpload(services, apiKey, body.uploadId)),
  );

  routes.get(
    '/uploads/session/:uploadId',
    {
      config: { keyPermissions: ['files.read', 'files.write'] },
      schema: {
        tags,
        operationId: 'getUploadSession',
        summary: 'Get an upload session',
        params: wire.uploadParams,
        response: { 200: wire.sessionReply },
      },
    },
    async ({ apiKey, ip, params }) => {
      const read = await readSession(services, apiKey, params.uploadId);
      if (read.file) noteUse(services, keyActor({ apiKey, ip }), read.file.fileId, 'file.upload_read');
      return read;
    },
  );

  routes.delete(
    '/uploads/session/:uploadId',
    {
      config: { keyPermissions: ['files.write'] },
      schema: {
        tags,
        operationId: 'cancelUploadSession',
        summary: 'Cancel an upload session',
        params: wire.uploadParams,
        response: { 200: success },
      },
    },
    async ({ apiKey, params }) => {
      await cancelSession(services, apiKey, params.uploadId);
      return { success: true as const };
    },
  );

  routes.post(
    '/uploads/url',
    {
      config: { keyPermissions: ['files.write'] },
      schema: {
        tags,
        operationId: 'uploadFromUrl',
        summary: 'Upload the file at a URL',
        description:
          'A worker fetches it, through at most five redirects and from no private address. If it cannot be had, the session fails as `fetch_failed`.',
        headers: wire.idempotencyHeaders,
        body: wire.urlUpload,
        response: { 202: wire.acceptedUpload },
      },
    },
    async ({ apiKey, ip, body, headers }, reply) => {
      const idempotencyKey = idempotencyKeyOf(apiKey.apiKeyId, headers['idempotency-key']);
      const { accepted, rate } = await requestFetch(services, { via: 'api', ...apiKey }, body, {
        idempotencyKey,
      });
      noteUse(services, keyActor({ apiKey, ip }), accepted.fileId, 'file.upload_started');
      return reply.code(202).headers(rateLimitHeaders(rate)).send(accepted);
    },
  );

  await routes.register(async (streaming: Routes) => directRoute(streaming, services));
}

function directRoute(routes: Routes, services: Services): void {
  leaveBodiesUnread(routes);
  routes.post(
    '/uploads/direct',
    {
      config: { keyPermissions: ['files.write'] },
      schema: {
        tags,
        operationId: 'directUpload',
        summary: 'Upload one to ten files in one request',
        headers: wire.idempotencyHeaders,
        response: { 202: wire.directReply },
      },
    },
    async ({ apiKey, ip, raw, headers }, reply) => {
      const idempotencyKey = idempotencyKeyOf(apiKey.apiKeyId, headers['idempotency-key']);
      const { accepted, rate } = await receiveForm(services, { via: 'api', ...apiKey }, raw, idempotencyKey);
      for (const { fileId } of 'files' in accepted ? accepted.files : [accepted])
        noteUse(services, keyActor({ apiKey, ip }), fileId, 'file.upload_started');
      return reply.code(202).headers(rateLimitHeaders(rate)).send(accepted);
    },
  );
}
