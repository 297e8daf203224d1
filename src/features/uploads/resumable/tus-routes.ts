import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { bareMediaType } from '../../../contract/file-types.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { noSuchRoute } from '../../../platform/http/error-replies.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { preflightHeaders, sessionForUpload } from '../bytes/upload-origins.ts';
import { checkOpen, sessionExpired } from '../session-rules.ts';
import { offsetOf, receivePatch } from './receive-patch.ts';

const VERSION = '1.0.0';
const PATCH_TYPE = 'application/offset+octet-stream';
const URL = '/resumable/:token';
const params = z.object({ token: z.string() });

type TusRequest = FastifyRequest<{ Params: { token: string } }>;

/** The core protocol of tus 1.0. A session is the upload, so there is no creation. */
export function tusRoutes(routes: Routes, services: Services): void {
  const open = async (request: TusRequest, reply: FastifyReply): Promise<SessionRow> => {
    reply.headers({ 'tus-resumable': VERSION, 'cache-control': 'no-store' });
    const session = await sessionForUpload(services, request, reply);
    if (request.headers['tus-resumable'] !== VERSION) {
      const message = `Send the header "Tus-Resumable: ${VERSION}".`;
      throw new ApiError('VALIDATION_ERROR', message, { status: 412, headers: { 'tus-version': VERSION } });
    }
    return session;
  };

  const patch = async (request: TusRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const session = await open(request, reply);
    if (bareMediaType(request.headers['content-type'] ?? '') !== PATCH_TYPE) {
      throw new ApiError('VALIDATION_ERROR', `Send the header "Content-Type: ${PATCH_TYPE}".`, {
        status: 415,
      });
    }
    const offset = String(request.headers['upload-offset']);
    if (!/^\d{1,15}$/.test(offset))
      throw invalid('Upload-Offset', 'The Upload-Offset header must be a whole number of bytes.');
    const reached = await receivePatch(services, session, Number(offset), request.raw);
    return reply.code(204).header('upload-offset', reached).send();
  };

  routes.head(
    URL,
    { schema: { tags: ['CDN'], summary: 'Get the offset of a resumable upload', params } },
    async (request, reply) => {
      const session = await open(request, reply);
      // A client that lost the last reply learns here that it is done, even after complete.
      if (session.status === 'CANCELLED' || session.status === 'FAILED') throw sessionExpired();
      if (session.status !== 'PROCESSING' && session.status !== 'COMPLETED')
        checkOpen(session, services.clock.now(), 'be resumed');
      return reply
        .headers({ 'upload-offset': offsetOf(session), 'upload-length': session.size_bytes })
        .send();
    },
  );

  routes.patch(URL, { schema: { tags: ['CDN'], summary: 'Add bytes to a resumable upload', params } }, patch);

  routes.post(URL, { schema: { hide: true, params } }, (request, reply) => {
    if (String(request.headers['x-http-method-override']).toUpperCase() !== 'PATCH') throw noSuchRoute();
    return patch(request, reply);
  });

  routes.options(URL, { schema: { hide: true, params } }, async (request, reply) => {
    await sessionForUpload(services, request, reply);
    const headers = {
      ...preflightHeaders(request, 'HEAD, PATCH, POST'),
      'tus-resumable': VERSION,
      'tus-version': VERSION,
    };
    return reply.code(204).headers(headers).send();
  });
}
