/**
 * The core protocol of tus 1.0 (https://tus.io/protocols/resumable-upload). A session is the upload, so there is no
 * creation. A PATCH is stored as it arrives, as parts that never change, and processing joins them after complete. A
 * file that arrives in one stretch needs no joining, and is stored as a PUT is.
 */
import type { IncomingMessage } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { bareMediaType } from '../../../contract/file-types.ts';
import { commitBlobs } from '../../../platform/blobs/blob-removal.ts';
import { draftBlob, newBlobKey } from '../../../platform/blobs/blob-store.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { noSuchRoute } from '../../../platform/http/error-replies.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { withLease } from '../sessions/leases.ts';
import { foundIn, lockSession } from '../sessions/queries.ts';
import {
  checkAllows,
  checkCanStartUpload,
  hasLapsed,
  sessionExpired,
  storedBytes,
} from '../sessions/states.ts';
import { addPart, attachBytes, dropParts, endUpload, startUpload } from '../sessions/transitions.ts';
import { digestFault, ingest, keep, wrongLength } from './ingest.ts';
import { RunningHash, Segmenter } from './tus-segments.ts';
import {
  tokenParams as params,
  preflightHeaders,
  sessionForUpload,
  type UploadUrlRequest,
} from './upload-urls.ts';

const VERSION = '1.0.0';
const PATCH_TYPE = 'application/offset+octet-stream';
const URL = '/resumable/:token';

export function tusRoutes(routes: Routes, services: Services): void {
  const open = async (request: UploadUrlRequest, reply: FastifyReply): Promise<SessionRow> => {
    reply.headers({ 'tus-resumable': VERSION, 'cache-control': 'no-store' });
    const session = await sessionForUpload(services, request, reply);
    if (request.headers['tus-resumable'] === VERSION) return session;
    const message = `Send the header "Tus-Resumable: ${VERSION}".`;
    throw new ApiError('VALIDATION_ERROR', message, { status: 412, headers: { 'tus-version': VERSION } });
  };

  // A client that lost the last reply learns here that it is done, even after complete.
  const head = async (request: UploadUrlRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const session = await open(request, reply);
    if (
      session.status === 'CANCELLED' ||
      session.status === 'FAILED' ||
      hasLapsed(session, services.clock.now())
    )
      throw sessionExpired();
    return reply
      .headers({ 'upload-offset': storedBytes(session), 'upload-length': session.size_bytes })
      .send();
  };

  const patch = async (request: UploadUrlRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const session = await open(request, reply);
    if (bareMediaType(request.headers['content-type'] ?? '') !== PATCH_TYPE)
      throw new ApiError('VALIDATION_ERROR', `Send the header "Content-Type: ${PATCH_TYPE}".`, {
        status: 415,
      });
    const offset = String(request.headers['upload-offset']);
    if (!/^\d{1,15}$/.test(offset))
      throw invalid('Upload-Offset', 'The Upload-Offset header must be a whole number of bytes.');
    const reached = await receivePatch(services, session, Number(offset), request.raw);
    return reply.code(204).header('upload-offset', reached).send();
  };

  const hidden = { schema: { hide: true, params } };
  routes.head(
    URL,
    { schema: { tags: ['CDN'], summary: 'Get the offset of a resumable upload', params } },
    head,
  );
  routes.patch(URL, { schema: { tags: ['CDN'], summary: 'Add bytes to a resumable upload', params } }, patch);
  // Some CDNs turn HEAD into GET.
  routes.get(URL, { ...hidden, exposeHeadRoute: false }, head);
  routes.post(URL, hidden, (request, reply) => {
    const method = overriddenMethod(request);
    if (method !== 'PATCH' && method !== 'HEAD') throw noSuchRoute();
    return (method === 'HEAD' ? head : patch)(request, reply);
  });
  routes.options(URL, hidden, async (request, reply) => {
    await sessionForUpload(services, request, reply);
    const versions = { 'tus-resumable': VERSION, 'tus-version': VERSION };
    return reply
      .code(204)
      .headers({ ...preflightHeaders(request, 'GET, HEAD, PATCH, POST'), ...versions })
      .send();
  });
}

function overriddenMethod({ headers }: FastifyRequest): string {
  return String(headers['x-http-method-override']).toUpperCase();
}

function checkOffset(session: SessionRow, offset: number): void {
  const stored = storedBytes(session);
  if (offset === stored) return;
  const message = `The upload is at offset ${stored}, not ${offset}. Carry on from there.`;
  throw new ApiError('INVALID_STATE', message, { headers: { 'upload-offset': String(stored) } });
}

/** Resolves to the new offset. */
async function receivePatch(
  services: Services,
  session: SessionRow,
  offset: number,
  request: IncomingMessage,
): Promise<number> {
  checkCanStartUpload(session, services.clock.now());
  checkOffset(session, offset);
  const length = Number(request.headers['content-length'] ?? session.size_bytes - offset);
  if (offset + length > session.size_bytes) throw wrongLength(session, 'more');
  services.spool.checkRoom();

  const start = async (tx: Transaction, current: SessionRow): Promise<SessionRow> => {
    const started = await startUpload(services, tx, current, newId());
    checkOffset(current, offset);
    return started;
  };
  const body = new Segmenter(requestBytes(request));
  return withLease(services, session.id, start, async (leased) => {
    let current: SessionRow | 'whole' = leased;
    let mayBeWhole = length === session.size_bytes;
    for (; current !== 'whole' && (await body.hasMore()); mayBeWhole = false)
      current = await storeSegment(services, current, body, mayBeWhole);
    if (current === 'whole') return session.size_bytes;
    await services.db.transaction(async (tx) =>
      endUpload(tx, foundIn('any scope', await lockSession(tx, session.id))),
    );
    return storedBytes(current);
  }).finally(() => body.release());
}

/** Stores the next stretch of the body. Resolves to the session with one more part, unless that was the whole file. */
async function storeSegment(
  services: Services,
  session: SessionRow,
  body: Segmenter,
  mayBeWhole: boolean,
): Promise<SessionRow | 'whole'> {
  const { db, blobs, clock, metrics } = services;
  const hash = await RunningHash.of(blobs, session);
  const source = hash?.watch(body.segment()) ?? body.segment();
  const file = mayBeWhole ? await ingest(services, source, session.size_bytes) : undefined;
  const part = file ?? (await draftBlob(blobs, newBlobKey(clock.now()), source));
  try {
    metrics.bytesReceived(part.size);
    const left = session.size_bytes - storedBytes(session) - part.size;
    if (left < 0 || (left === 0 && (await body.hasMore()))) throw wrongLength(session, 'more');
    const fault = left === 0 && hash && digestFault(session, hash.sha256);
    if (fault) {
      // The parts do not make the declared file, so the only way on is from the start.
      await db.transaction(async (tx) => dropParts(services, tx, await lockAsWriter(services, tx, session)));
      throw invalid('sha256', fault);
    }
    if (file && left === 0) {
      const bytes = await keep(file, session);
      await commitBlobs(services, [file.key], async (tx) =>
        attachBytes(services, tx, await lockAsWriter(services, tx, session), bytes),
      );
      return 'whole';
    }
    // Joining the parts takes the file's size again. Now is the last moment at which the sender can be told.
    if (left === 0) blobs.checkRoom?.(session.size_bytes);
    const hashSoFar = (await hash?.save(blobs)) ?? null;
    await part.writer.commit();
    return await commitBlobs(services, [part.key], async (tx) =>
      addPart(services, tx, await lockAsWriter(services, tx, session), part, hashSoFar),
    );
  } finally {
    await part.writer.close();
  }
}

/** A later PATCH or a PUT takes the upload over, and an earlier PATCH that is still open can then add nothing. */
async function lockAsWriter({ clock }: Services, tx: Transaction, leased: SessionRow): Promise<SessionRow> {
  const session = foundIn('any scope', await lockSession(tx, leased.id));
  checkAllows('receive', session, clock.now());
  if (session.resumable_writer === leased.resumable_writer) return session;
  throw new ApiError(
    'INVALID_STATE',
    'Another request has taken over this upload. Ask for its offset with HEAD.',
  );
}
