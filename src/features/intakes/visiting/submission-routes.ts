import type { FastifyRequest } from 'fastify';
import * as wire from '../../../contract/intakes/visitor.ts';
import { success } from '../../../contract/schemas/common.ts';
import { completion, createdSession, uploadReference } from '../../../contract/schemas/uploads.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { rateLimitHeaders } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { cancelSession, completeUpload, currentSession, toUploadSession } from '../../uploads/index.ts';
import { finalize } from './finalize.ts';
import { readOwnSubmission, scopeOfOwnUpload, takeBackFile } from './own-uploads.ts';
import { startUpload } from './start-upload.ts';
import { authenticate } from './visit.ts';

const withToken = { tags: ['Intake visitors'], security: [{ submissionToken: [] }], params: wire.slugParams };

export function submissionRoutes(routes: Routes, services: Services): void {
  const admit =
    (forReceipt: boolean) =>
    async (request: FastifyRequest): Promise<void> => {
      request.visit = await authenticate(services, services.db, request.intakeCaller, { forReceipt });
    };
  const [whileOpen, evenFinalized] = [admit(false), admit(true)];
  routes.decorateRequest('visit');

  routes.get(
    '/submission',
    {
      onRequest: evenFinalized,
      schema: {
        ...withToken,
        operationId: 'getOwnSubmission',
        summary: 'Read the submission, or its receipt',
        response: { 200: wire.visitorSubmission },
      },
    },
    ({ visit }) => readOwnSubmission(services, visit),
  );

  routes.post(
    '/uploads/session',
    {
      onRequest: whileOpen,
      schema: {
        ...withToken,
        operationId: 'createIntakeUploadSession',
        summary: 'Create an upload session in a field',
        body: wire.newIntakeSession,
        response: { 201: createdSession },
      },
    },
    async ({ visit, body }, reply) => {
      const { created, rateStatus } = await startUpload(services, visit, body);
      return reply.code(201).headers(rateLimitHeaders(rateStatus)).send(created);
    },
  );

  routes.post(
    '/uploads/complete',
    {
      onRequest: whileOpen,
      schema: {
        ...withToken,
        operationId: 'completeIntakeUpload',
        summary: 'Complete an upload of the submission',
        body: uploadReference,
        response: { 202: completion },
      },
    },
    async ({ visit, body: { uploadId } }, reply) => {
      const scope = await scopeOfOwnUpload(services, visit, uploadId);
      return reply.code(202).send(await completeUpload(services, scope, uploadId));
    },
  );

  routes.get(
    '/uploads/session/:uploadId',
    {
      onRequest: whileOpen,
      schema: {
        ...withToken,
        operationId: 'getIntakeUploadSession',
        summary: 'Read an upload session of the submission',
        params: wire.visitorUploadParams,
        response: { 200: wire.visitorSessionReply },
      },
    },
    async ({ visit, params: { uploadId } }) => {
      const scope = await scopeOfOwnUpload(services, visit, uploadId);
      return { session: toUploadSession(await currentSession(services, scope, uploadId)) };
    },
  );

  routes.delete(
    '/uploads/session/:uploadId',
    {
      onRequest: whileOpen,
      schema: {
        ...withToken,
        operationId: 'cancelIntakeUploadSession',
        summary: 'Cancel an upload session of the submission',
        params: wire.visitorUploadParams,
        response: { 200: success },
      },
    },
    async ({ visit, params: { uploadId } }) => {
      await cancelSession(services, await scopeOfOwnUpload(services, visit, uploadId), uploadId);
      return { success: true as const };
    },
  );

  routes.delete(
    '/files/:fileId',
    {
      onRequest: whileOpen,
      schema: {
        ...withToken,
        operationId: 'takeBackIntakeFile',
        summary: 'Take back a file before finalizing',
        params: wire.visitorFileParams,
        response: { 200: success },
      },
    },
    async ({ visit, params }) => {
      await takeBackFile(services, visit, params.fileId);
      return { success: true as const };
    },
  );

  routes.post(
    '/finalize',
    {
      onRequest: evenFinalized,
      schema: {
        ...withToken,
        operationId: 'finalizeSubmission',
        summary: 'Finalize the submission',
        description:
          'Uploads that were never completed are cancelled. Repeating it gives the same reply and no second event.',
        body: wire.finalizeRequest,
        response: { 200: wire.finalized },
      },
    },
    ({ visit, body }) => finalize(services, visit, body ?? {}),
  );
}
