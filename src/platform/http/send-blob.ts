import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import QuickLru from 'quick-lru';
import {
  BlobDamagedError,
  type BlobStore,
  type ByteRange,
  type Deliver,
  isLostBlob,
  type SendFromFile,
  type SizedBlob,
} from '../blobs/blob-store.ts';
import { UnavailableError } from '../failures.ts';
import type { Services } from '../services.ts';
import { zeroCopyTo } from './zero-copy.ts';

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
async function read(
  blobs: BlobStore,
  blob: BlobReply,
  deliver: Deliver,
  fromFile?: SendFromFile,
): Promise<void> {
  const { key, size, range } = blob;
  if (!blob.isPopular || size > LARGEST_KEPT || range.end - range.start + 1 < size)
    return blobs.send(blob, range, deliver, fromFile);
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

/** One read and one write send this much, which is quicker than taking turns with `sendfile`. */
const LARGEST_COPIED = 1024 * 1024;
/** Below this, the detour through nginx's location saves nothing. */
const SMALLEST_FOR_NGINX = 256 * 1024;
/** nginx would judge these by its own validators, and could not tell us how much of a range was taken. */
const NOT_FOR_NGINX = ['range', 'if-match', 'if-unmodified-since'];

/** Where nginx finds the blob, if it is to send it. It asks by a header, so a request that came another way gets bytes. */
function nginxPath(
  { blobs, settings }: Services,
  { headers }: FastifyRequest,
  blob: BlobReply,
): string | undefined {
  if (settings.accelRedirect === undefined || blobs.plainPath === undefined) return undefined;
  if (headers['x-sendfile-type'] !== 'X-Accel-Redirect' || blob.size < SMALLEST_FOR_NGINX) return undefined;
  return NOT_FOR_NGINX.some((name) => name in headers)
    ? undefined
    : settings.accelRedirect + blobs.plainPath(blob.key);
}

/** Throws only before the reply starts. A failure after that cuts the connection, so no one takes a part for the whole. */
export async function sendBlob(services: Services, reply: FastifyReply, blob: BlobReply): Promise<void> {
  const { blobs, metrics } = services;
  const length = blob.range.end - blob.range.start + 1;
  let left = length;
  let isClientThere = true;
  const count = (bytes: number): void => {
    metrics.bytesSent(bytes);
    blob.onSent?.(bytes);
  };
  try {
    const path = nginxPath(services, reply.request, blob);
    if (path !== undefined) {
      // nginx would send a file that was cut short as if it were whole.
      if ((await blobs.stat(blob.key))?.size !== blob.size) throw new BlobDamagedError(blob.key);
      const { 'accept-ranges': _, ...headers } = blob.headers;
      reply
        .hijack()
        .raw.writeHead(200, { ...headers, 'content-length': 0, 'x-accel-redirect': path })
        .end();
      return count(length);
    }
    const deliver: Deliver = async (piece) => {
      if (!reply.raw.headersSent) reply.hijack().raw.writeHead(blob.status, blob.headers);
      left -= piece.length;
      isClientThere = await flush(reply.raw, piece, left === 0);
      if (isClientThere) count(piece.length);
      return isClientThere;
    };
    const zeroCopy = length > LARGEST_COPIED ? zeroCopyTo(reply.request.socket) : undefined;
    const fromFile: SendFromFile | undefined =
      zeroCopy &&
      (async (...part) => {
        const sent = await zeroCopy(...part);
        left -= sent;
        count(sent);
        return sent;
      });
    await read(blobs, blob, deliver, fromFile);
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
