/**
 * A PATCH is stored as it arrives, as immutable parts. The bytes that finish the file are not a part: they are
 * joined to the parts and stored as a PUT would be, in one pass that also hashes and checks them. So the offset
 * reaches the length only when the whole file is durable, and complete can always follow. A file that arrives in
 * one stretch has been hashed by then, and is not written again.
 */
import { createReadStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { ApiError } from '../../../contract/errors.ts';
import { newBlobKey } from '../../../platform/blobs/blob-keys.ts';
import type { SpooledFile } from '../../../platform/blobs/blob-store.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { ByteMeter } from '../bytes/byte-meter.ts';
import { attachBytes, type StoredBlob, storeBytes, wrongLength } from '../bytes/store-bytes.ts';
import { released, withLease } from '../bytes/upload-lease.ts';
import { lockSession, requireSession, updateSession } from '../session-queries.ts';
import { checkCanStartUpload } from '../session-rules.ts';
import { addPart, checkWriter, dropParts, readParts } from './parts.ts';
import { Segmenter } from './segments.ts';

export function offsetOf(session: SessionRow): number {
  return session.sha256 === null ? session.resumable_offset : session.size_bytes;
}

function checkOffset(session: SessionRow, offset: number): void {
  if (offset === offsetOf(session)) return;
  throw new ApiError(
    'INVALID_STATE',
    `The upload is at offset ${offsetOf(session)}, not ${offset}. Carry on from there.`,
    {
      headers: { 'upload-offset': String(offsetOf(session)) },
    },
  );
}

/** Resolves to the new offset. */
export async function receivePatch(
  services: Services,
  session: SessionRow,
  offset: number,
  request: IncomingMessage,
): Promise<number> {
  checkCanStartUpload(session, services.clock.now());
  checkOffset(session, offset);
  if (offset + Number(request.headers['content-length'] ?? 0) > session.size_bytes)
    throw wrongLength(session, 'more');
  services.spool.checkRoom();

  const body = new Segmenter(requestBytes(request));
  // Becoming the writer is the take-over: an earlier PATCH that is still open can add nothing after this.
  const claim = (current: SessionRow): Partial<SessionRow> => {
    checkOffset(current, offset);
    return { resumable_writer: newId() };
  };
  try {
    return await withLease(services, session.id, (leased) => storeSegments(services, leased, body), claim);
  } finally {
    body.release();
  }
}

async function storeSegments(services: Services, leased: SessionRow, body: Segmenter): Promise<number> {
  let session = leased;
  while (await body.hasMore()) {
    const meter = new ByteMeter(session.size_bytes);
    const segment = await services.spool.write(meter.measure(body.segment()), {
      durable: services.blobs.localPath !== undefined,
      hashed: offsetOf(session) === 0,
    });
    try {
      services.metrics.bytesReceived(segment.size);
      const end = offsetOf(session) + segment.size;
      if (end > session.size_bytes || (end === session.size_bytes && (await body.hasMore())))
        throw wrongLength(session, 'more');
      if (end === session.size_bytes) {
        await finish(services, session, segment, meter);
        return end;
      }
      session = await addPart(services, session, segment);
    } finally {
      await segment.discard();
    }
  }
  await services.db.transaction(async (tx) => {
    const current = requireSession(await lockSession(tx, session.id));
    await updateSession(tx, current, released(current));
  });
  return offsetOf(session);
}

async function storeWhole(
  services: Services,
  session: SessionRow,
  last: SpooledFile,
  meter: ByteMeter,
): Promise<StoredBlob> {
  if (last.digested && last.size === session.size_bytes) {
    const key = newBlobKey(services.clock.now());
    await services.blobs.putFile(key, last);
    return { ...last.digested, key, sample: meter.sample };
  }
  async function* joined(): AsyncGenerator<Buffer> {
    yield* readParts(services, session);
    yield* createReadStream(last.path, { highWaterMark: 256 * 1024 });
  }
  return storeBytes(services, session, joined());
}

async function finish(
  services: Services,
  session: SessionRow,
  last: SpooledFile,
  meter: ByteMeter,
): Promise<void> {
  try {
    const blob = await storeWhole(services, session, last, meter);
    await attachBytes(services, session, blob, (current) => checkWriter(current, session));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // The parts do not make the declared file, so the only way on is from the start.
    await services.db.transaction(async (tx) => {
      const current = requireSession(await lockSession(tx, session.id));
      if (current.resumable_writer === session.resumable_writer) await dropParts(services, tx, current);
    });
    throw error;
  }
}
