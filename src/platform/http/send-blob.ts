import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import QuickLru from 'quick-lru';
import {
  BlobDamagedError,
  type BlobStore,
  type ByteRange,
  type Deliver,
  isLostBlob,
  type SizedBlob,
} from '../blobs/blob-store.ts';
import { UnavailableError } from '../failures.ts';
import type { Services } from '../services.ts';

export interface BlobReply extends SizedBlob {
  range: ByteRange;
  status: number;
  headers: OutgoingHttpHeaders;
  /** For a blob that many will ask for, such as a picture on a page. */
  isPopular?: boolean;
  /** Told of each piece that has left. */
  onSent?(bytes: number): void;
}

const LARGEST_KEPT = 128 * 1024;
/** Blobs never change, so none goes stale. It holds up to twice its `maxSize`, which makes 25 MiB. */
const kept = new QuickLru<string, Buffer>({ maxSize: 100 });

/** A small, popular blob comes from memory after its first download, which spares the trips to the store. */
async function read(blobs: BlobStore, blob: BlobReply, deliver: Deliver): Promise<void> {
  const { key, size, range } = blob;
  if (!blob.isPopular || size > LARGEST_KEPT || range.end - range.start + 1 < size)
    return blobs.send(blob, range, deliver);
  const whole = kept.get(key);
  if (whole) return void (await deliver(whole));
  const copy = Buffer.allocUnsafeSlow(size);
  let filled = 0;
  await blobs.send(blob, range, (piece) => {
    filled += piece.copy(copy, filled);
    return deliver(piece);
  });
  if (filled === size) kept.set(key, copy);
}

/** Throws only before the reply starts. A failure after that cuts the connection, so no one takes a part for the whole. */
export async function sendBlob(
  { blobs, metrics }: Services,
  reply: FastifyReply,
  blob: BlobReply,
): Promise<void> {
  const length = blob.range.end - blob.range.start + 1;
  let left = length;
  let isClientThere = true;
  try {
    await read(blobs, blob, async (piece) => {
      if (!reply.raw.headersSent) reply.hijack().raw.writeHead(blob.status, blob.headers);
      left -= piece.length;
      isClientThere = await flush(reply.raw, piece, left === 0);
      if (!isClientThere) return false;
      metrics.bytesSent(piece.length);
      blob.onSent?.(piece.length);
      return true;
    });
    // A reply that ended short of its Content-Length would leave the client waiting for the rest.
    if (isClientThere && left !== 0)
      throw new BlobDamagedError(blob.key, `gave ${length - left} bytes, not ${length}`);
  } catch (err) {
    if (reply.raw.headersSent) {
      reply.log.warn({ err }, 'A download was cut short');
      reply.raw.destroy();
    } else if (isLostBlob(err)) {
      const message =
        'The stored bytes of this file are missing or damaged; the operator should run `stowage verify`.';
      throw new UnavailableError(message, { cause: err });
    } else throw err;
  }
}

/** Resolves once the bytes have left our memory, to false if the client has gone instead. */
function flush(response: ServerResponse, bytes: Buffer, isLast: boolean): Promise<boolean> {
  // The request's socket, since a pipelined response has none of its own until its turn.
  const { socket } = response.req;
  if (socket.destroyed) return Promise.resolve(false);
  return new Promise((resolve) => {
    const onClose = (): void => resolve(false);
    const onFlushed = (error?: Error | null): void => {
      socket.off('close', onClose);
      resolve(!error);
    };
    socket.on('close', onClose);
    if (isLast) response.end(bytes, onFlushed);
    else response.write(bytes, onFlushed);
  });
}
