import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { notFound } from '../../../contract/errors.ts';
import { accessQuery, fileParams } from '../../../contract/schemas/files.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { noteUse } from '../../audit/index.ts';
import { countServed } from '../../usage/index.ts';
import { workspaceSuspended } from '../../workspaces/index.ts';
import { type ServedFile, selectPublicFile, selectSignedFile } from '../library/file-queries.ts';
import { sendArchive } from './archives.ts';
import { deadLinkPage, wantsPage } from './dead-link-page.ts';
import { READ_FROM_ANYWHERE } from './download-headers.ts';
import { checkNotRevoked, type Grant, readPublicUrl, verifySignedUrl } from './download-urls.ts';
import { recipeOf, unsignedImage, withPicture } from './pictures.ts';
import { type Servable, serveFile } from './serve-file.ts';

const PREFLIGHT = {
  'access-control-allow-methods': 'GET, HEAD',
  'access-control-allow-headers': '*',
  'access-control-max-age': '86400',
};

export function edgeRoutes(routes: Routes, services: Services): void {
  async function present(
    request: FastifyRequest,
    reply: FastifyReply,
    file: ServedFile,
    { variant, download, image, unsigned }: Grant,
    { isPublicUrl, strips, cacheControl }: { isPublicUrl: boolean; strips?: boolean; cacheControl: string },
  ): Promise<void> {
    if (file.is_suspended) throw workspaceSuspended();
    // Read now: a socket that has closed no longer says.
    const address = request.ip;
    const wanted = {
      variant,
      download,
      image: image ?? unsignedImage(services, file, unsigned, { isPublicUrl }),
    };
    const recipe = await recipeOf(services, file, wanted, { accept: request.headers.accept, strips });
    const onSent = (bytes: number): void => countServed(services, file, bytes);
    const options = { download, cacheControl, followsAccept: recipe?.format === 'auto', onSent };
    const serve = (content: Servable): Promise<void> => serveFile(services, request, reply, content, options);
    await (recipe
      ? withPicture(services, file, { recipe, variant }, serve)
      : serve(file as typeof file & Servable));

    // Thumbnails fill every list, and would bury the rest of a file's history.
    if (request.method !== 'GET' || reply.raw.statusCode === 304 || variant !== 'original') return;
    // A public link may be fetched from any number of addresses, and tells nothing by them.
    const holder = { workspaceId: file.workspace_id, address: isPublicUrl ? null : address };
    noteUse(
      services,
      holder,
      file.id,
      wanted.image ? 'file.served_as_picture' : isPublicUrl ? 'file.served_publicly' : 'file.served',
    );
  }

  routes.addHook('onSend', (request, reply, payload, done) => {
    // So that a page can read why a download was refused, too.
    reply.headers(READ_FROM_ANYWHERE);
    done(null, reply.statusCode >= 400 && wantsPage(request) ? deadLinkPage(reply, payload) : payload);
  });

  routes.route({
    method: ['GET', 'HEAD'],
    url: '/files/:fileId',
    schema: { tags: ['CDN'], summary: 'Download a file by its signed URL', params: fileParams },
    async handler(request, reply) {
      const { fileId } = request.params;
      const grant = verifySignedUrl(services, fileId, request.query as Record<string, unknown>);
      const [file] = await selectSignedFile(services.db, { id: fileId });
      if (file === undefined) throw notFound('file');
      checkNotRevoked(request.query as Record<string, unknown>, file.url_epoch);
      // A browser asks again each time, so that a deletion holds at once.
      await present(request, reply, file, grant, { isPublicUrl: false, cacheControl: 'private, no-cache' });
    },
  });

  routes.route({
    method: ['GET', 'HEAD'],
    url: '/public/:fileId',
    schema: {
      tags: ['CDN'],
      summary: 'Download a public file',
      params: fileParams,
      querystring: z.looseObject({
        variant: accessQuery.shape.variant,
        download: accessQuery.shape.download,
      }),
    },
    async handler(request, reply) {
      const [file] = await selectPublicFile(services.db, { id: request.params.fileId });
      if (file === undefined) throw notFound('file');
      await present(request, reply, file, readPublicUrl(services, file.id, request.query), {
        isPublicUrl: true,
        strips: file.strips_images === 1,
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
