import { close, closeSync, fstatSync, open, read } from 'node:fs';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import type { FastifyReply } from 'fastify';
import { BlobMissingError, type ByteRange } from '../blobs/blob-store.ts';
import { errorCode, UnavailableError } from '../failures.ts';
import type { Services } from '../services.ts';
import { throwDiskFailure } from '../spool/disk-failures.ts';

const openFile = promisify(open);
const readInto = promisify(read);

const LARGE_BUFFER = 1024 * 1024;
const SMALL_BUFFER = 64 * 1024;
/** Once these are all in use, further downloads get small buffers, so slow readers cannot hoard memory. */
const LARGE_BUFFERS = 16;
const KEPT_SMALL_BUFFERS = 64;

const freeLarge: Buffer[] = [];
const freeSmall: Buffer[] = [];
let largeInUse = 0;

function takeBuffer(wanted: number): Buffer {
  if (wanted <= SMALL_BUFFER || largeInUse >= LARGE_BUFFERS)
    return freeSmall.pop() ?? Buffer.allocUnsafeSlow(SMALL_BUFFER);
  largeInUse++;
  return freeLarge.pop() ?? Buffer.allocUnsafeSlow(LARGE_BUFFER);
}

/** A buffer whose write never finished may still be in the kernel's hands, and is not reused. */
function returnBuffer(buffer: Buffer, reusable: boolean): void {
  if (buffer.length === LARGE_BUFFER) {
    largeInUse--;
    if (reusable) freeLarge.push(buffer);
  } else if (reusable && freeSmall.length < KEPT_SMALL_BUFFERS) freeSmall.push(buffer);
}

export interface BlobReply {
  key: string;
  /** The size that the blob must have. */
  size: number;
  range: ByteRange;
  status: number;
  headers: OutgoingHttpHeaders;
}

/** Throws only before the reply starts. A failure after that cuts the connection, so no one takes a part for the whole. */
export async function sendBlob(services: Services, reply: FastifyReply, blob: BlobReply): Promise<void> {
  const start = (): ServerResponse => reply.hijack().raw.writeHead(blob.status, blob.headers);
  const length = blob.range.end - blob.range.start + 1;
  try {
    const path = services.blobs.localPath?.(blob.key);
    if (path !== undefined) await sendLocalFile(path, blob, start);
    else
      await pipeline(
        await services.blobs.get(blob.key, blob.range),
        (bytes) => exactly(length, bytes),
        start(),
      );
    services.metrics.bytesSent(length);
  } catch (err) {
    if (!reply.raw.headersSent) {
      throw err instanceof BlobMissingError ? damaged(err) : err;
    }
    if (errorCode(err) !== 'ERR_STREAM_PREMATURE_CLOSE') reply.log.warn({ err }, 'A download was cut short');
    reply.raw.destroy();
  }
}

/** A reply that ended short of its Content-Length would leave the client waiting for the rest. */
async function* exactly(length: number, bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let sent = 0;
  for await (const chunk of bytes) {
    sent += chunk.length;
    yield chunk;
  }
  if (sent !== length) throw new Error(`The blob gave ${sent} bytes, not ${length}.`);
}

function damaged(cause: Error): UnavailableError {
  return new UnavailableError(
    'The stored bytes of this file are missing or damaged; the operator should run `stowage verify`.',
    { cause },
  );
}

async function sendLocalFile(path: string, blob: BlobReply, start: () => ServerResponse): Promise<void> {
  const descriptor = await openFile(path, 'r').catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? new BlobMissingError(blob.key) : throwDiskFailure(error);
  });
  const end = blob.range.end + 1;
  const buffer = takeBuffer(end - blob.range.start);
  let isOpen = true;
  try {
    if (fstatSync(descriptor).size !== blob.size)
      throw damaged(new Error(`The blob ${blob.key} has the wrong size.`));
    const response = start();
    for (let position = blob.range.start; position < end && isOpen; ) {
      const { bytesRead } = await readInto(
        descriptor,
        buffer,
        0,
        Math.min(buffer.length, end - position),
        position,
      );
      if (bytesRead === 0) throw new Error(`The blob ${blob.key} ended early.`);
      position += bytesRead;
      isOpen = await flush(response, buffer.subarray(0, bytesRead), position === end);
    }
  } finally {
    returnBuffer(buffer, isOpen);
    // Closing costs less than the trip to the thread pool, unless it frees a large file that was deleted meanwhile.
    if (blob.size <= LARGE_BUFFER) closeSync(descriptor);
    else close(descriptor, () => {});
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
