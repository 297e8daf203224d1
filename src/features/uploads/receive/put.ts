import type { IncomingMessage } from 'node:http';
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { invalid } from '../../../contract/errors.ts';
import { bareMediaType } from '../../../contract/file-types.ts';
import { storedBytes } from '../../../contract/schemas/uploads.ts';
import { commitBlobs } from '../../../platform/blobs/blob-removal.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { withLease } from '../sessions/leases.ts';
import { foundIn, lockSession } from '../sessions/queries.ts';
import { checkCanStartUpload } from '../sessions/states.ts';
import { attachBytes, startUpload } from '../sessions/transitions.ts';
import { digestFault, ingest, keep, wrongLength } from './ingest.ts';
import { tokenParams as params, preflightHeaders, sessionForUpload } from './upload-urls.ts';

export function putRoutes(routes: Routes, services: Services): void {
  const summary = 'Send the bytes of an upload';
  const schema = { operationId: 'putBytes', tags: ['CDN'], summary, params, response: { 200: storedBytes } };
  routes.put('/upload/:token', { schema }, async (request, reply) => {
    const session = await sessionForUpload(services, request, reply);
    await receivePut(services, session, request.raw);
    return { uploadId: session.id, sizeBytes: session.size_bytes };
  });

  routes.options('/upload/:token', { schema: { hide: true, params } }, async (request, reply) => {
    await sessionForUpload(services, request, reply);
    return reply.code(204).headers(preflightHeaders(request, 'PUT')).send();
  });
}

async function receivePut(services: Services, session: SessionRow, request: IncomingMessage): Promise<void> {
  checkCanStartUpload(session, services.clock.now());
  const { 'content-type': contentType = '', 'content-length': length } = request.headers;
  const declaredType = bareMediaType(session.expected_mime);
  if (!session.correct_type && bareMediaType(contentType) !== declaredType)
    throw invalid(
      'Content-Type',
      `The Content-Type header must be "${declaredType}", as the session declared.`,
    );
  if (length !== undefined && Number(length) !== session.size_bytes)
    throw wrongLength(session, exactBytes(Number(length)));
  services.spool.checkRoom();

  await withLease(
    services,
    session.id,
    (tx, current) => startUpload(services, tx, current),
    async () => {
      const file = await ingest(services, ofDeclaredSize(session, requestBytes(request)), session.size_bytes);
      const bytes = await keep(file, session);
      await commitBlobs(services, [file.key], async (tx) => {
        const fault = digestFault(session, bytes.sha256);
        if (fault) throw invalid('sha256', fault);
        await attachBytes(services, tx, foundIn('any scope', await lockSession(tx, session.id)), bytes);
      });
    },
  );
  services.metrics.bytesReceived(session.size_bytes);
}

/** Throwing from the source is what keeps a body of the wrong length out of the store altogether. */
async function* ofDeclaredSize(session: SessionRow, body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > session.size_bytes) throw wrongLength(session, 'more');
    yield chunk;
  }
  if (size < session.size_bytes) throw wrongLength(session, exactBytes(size));
}
