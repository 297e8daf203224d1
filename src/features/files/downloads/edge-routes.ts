import * as z from 'zod';
import { notFound } from '../../../contract/errors.ts';
import { accessQuery, fileParams } from '../../../contract/schemas/files.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { findFile, findPublicFile } from '../library/file-queries.ts';
import { sendArchive } from './archives.ts';
import { deadLinkPage, wantsPage } from './dead-link-page.ts';
import { READ_FROM_ANYWHERE } from './download-headers.ts';
import { checkNotRevoked, verifySignedUrl } from './download-urls.ts';
import { serveFile } from './serve-file.ts';
import { variantOf } from './variants.ts';

const PREFLIGHT = {
  'access-control-allow-methods': 'GET, HEAD',
  'access-control-allow-headers': '*',
  'access-control-max-age': '86400',
};

export function edgeRoutes(routes: Routes, services: Services): void {
  routes.addHook('onSend', (request, reply, payload, done) => {
    // So that a page can read why a download was refused, too.
    reply.headers(READ_FROM_ANYWHERE);
    done(null, reply.statusCode >= 400 && wantsPage(request) ? deadLinkPage(reply) : payload);
  });

  routes.route({
    method: ['GET', 'HEAD'],
    url: '/files/:fileId',
    schema: { tags: ['CDN'], summary: 'Download a file by its signed URL', params: fileParams },
    async handler(request, reply) {
      const { fileId } = request.params;
      const { variant, download } = verifySignedUrl(
        services,
        fileId,
        request.query as Record<string, unknown>,
      );
      const file = await findFile(services.db, fileId);
      if (file === undefined) throw notFound('file');
      checkNotRevoked(request.query as Record<string, unknown>, file.url_epoch);
      await serveFile(services, request, reply, await variantOf(services, file, variant), {
        download,
        // A browser asks again each time, so that a deletion holds at once.
        cacheControl: 'private, no-cache',
      });
    },
  });

  routes.route({
    method: ['GET', 'HEAD'],
    url: '/public/:fileId',
    schema: {
      tags: ['CDN'],
      summary: 'Download a public file',
      params: fileParams,
      querystring: z.object({ variant: accessQuery.shape.variant, download: accessQuery.shape.download }),
    },
    async handler(request, reply) {
      const file = await findPublicFile(services.db, request.params.fileId);
      if (file === undefined) throw notFound('file');
      await serveFile(services, request, reply, await variantOf(services, file, request.query.variant), {
        download: request.query.download === 'true',
        cacheControl: `public, max-age=${file.cache_seconds}`,
      });
    },
  });

  routes.get('/archives', { schema: { hide: true } }, (request, reply) =>
    sendArchive(services, reply, request.query as Record<string, unknown>),
  );

  for (const url of ['/files/:fileId', '/public/:fileId']) {
    routes.options(url, { schema: { hide: true } }, (_request, reply) =>
      reply.code(204).headers(PREFLIGHT).send(),
    );
  }
}
