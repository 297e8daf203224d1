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
import { Batch } from '../../../platform/spool/batch.ts';
import { withLease } from '../sessions/leases.ts';
import { foundIn, lockSession } from '../sessions/queries.ts';
import { checkCanStartUpload } from '../sessions/states.ts';
import { attachBytes, LEASE_MS, startUpload } from '../sessions/transitions.ts';
import { digestFault, ingest, keep, wrongLength } from './ingest.ts';
import { tokenParams as params, preflightHeaders, sessionForUpload } from './upload-urls.ts';

const QUICK_BYTES = 128 * 1024;
const QUICK_MS = 250;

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

  const store = async (source: AsyncIterable<Buffer>, { isLeased }: { isLeased: boolean }): Promise<void> => {
    const file = await ingest(services, source, session.size_bytes);
    const bytes = await keep(file, session);
    await commitBlobs(services, [file.key], async (tx) => {
      const fault = digestFault(session, bytes.sha256);
      if (fault) throw invalid('sha256', fault);
      const current = foundIn('any scope', await lockSession(tx, session.id));
      await attachBytes(services, tx, isLeased ? current : await startUpload(services, tx, current), bytes);
    });
  };

  const body = ofDeclaredSize(session, requestBytes(request));
  const mayBeQuick =
    session.size_bytes <= QUICK_BYTES && session.expires_at > services.clock.now() + LEASE_MS;
  const { isWhole, source } = mayBeQuick ? await readAhead(body) : { isWhole: false, source: body };
  // A lease is for waiting on the sender, and costs a transaction of its own.
  if (isWhole) await store(source, { isLeased: false });
  else
    await withLease(
      services,
      session.id,
      (tx, current) => startUpload(services, tx, current),
      () => store(source, { isLeased: true }),
    );
  services.metrics.bytesReceived(session.size_bytes);
}

/** Waits a moment for all of a small body. Either way, `source` gives every byte, or the body's error. */
async function readAhead(
  body: AsyncIterable<Buffer>,
): Promise<{ isWhole: boolean; source: AsyncIterable<Buffer> }> {
  const batch = new Batch();
  const reading = (async () => {
    for await (const chunk of body) batch.add(chunk);
  })();
  const isWhole = await new Promise<boolean>((resolve) => {
    const timer = setTimeout(resolve, QUICK_MS, false);
    reading
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
  async function* source(): AsyncGenerator<Buffer> {
    await reading;
    yield* batch.chunks;
  }
  return { isWhole, source: source() };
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
