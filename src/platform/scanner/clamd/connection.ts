import { Socket } from 'node:net';
import type { ClamdAddress } from '../../../config/setting-readers.ts';
import { errorMessage, UnavailableError } from '../../failures.ts';

export interface ClamdTimeouts {
  /** To connect, and to answer a short command. */
  commandMs: number;
  /** Of silence during a scan. It outlasts clamd's own `MaxScanTime`, two minutes by default. */
  scanMs: number;
}

export const DEFAULT_TIMEOUTS: ClamdTimeouts = { commandMs: 5000, scanMs: 180_000 };

const LONGEST_REPLY = 4096;

/** The connection broke or went silent before clamd answered. */
export class NoReplyError extends UnavailableError {
  override name = 'NoReplyError';
  readonly isTimeout: boolean;

  constructor(address: ClamdAddress, cause: string, isTimeout = false) {
    const place = 'path' in address ? address.path : `${address.host}:${address.port}`;
    super(`clamd at ${place} (STOWAGE_CLAMD) does not answer: ${cause}`);
    this.isTimeout = isTimeout;
  }
}

/**
 * clamd hangs up as it refuses a long stream. A failed write would close a plain socket with that refusal unread;
 * this one reads on, and learns of a broken connection by reading.
 */
class ListeningSocket extends Socket {
  override _write(chunk: Buffer, encoding: BufferEncoding, done: () => void): void {
    super._write(chunk, encoding, () => done());
  }

  override _writev(chunks: { chunk: Buffer; encoding: BufferEncoding }[], done: () => void): void {
    super._writev?.(chunks, () => done());
  }
}

export interface Exchange {
  command: 'PING' | 'VERSION' | 'INSTREAM';
  /** What INSTREAM sends. A chunk's memory may be reused once the next is asked for. */
  chunks?: AsyncIterable<Buffer> | Iterable<Buffer>;
  timeouts: ClamdTimeouts;
  signal?: AbortSignal;
}

/** Sends one command on a connection of its own, and resolves to clamd's one-line reply. */
export function askClamd(
  address: ClamdAddress,
  { command, chunks, timeouts, signal }: Exchange,
): Promise<string> {
  const socket = new ListeningSocket().setNoDelay().connect(address);
  let abort = (): void => {};

  return new Promise<string>((resolve, reject) => {
    let reply = '';
    let isSent = false;
    abort = () => reject(new UnavailableError('The scanner is shutting down'));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);

    socket.setTimeout(timeouts.commandMs);
    socket.on('timeout', () => reject(new NoReplyError(address, 'it timed out', true)));
    socket.on('error', (error) => reject(new NoReplyError(address, errorMessage(error))));
    socket.on('close', () => reject(new NoReplyError(address, 'it closed the connection')));
    socket.on('data', (data: Buffer) => {
      reply += data.toString('latin1');
      const end = reply.indexOf('\0');
      if (end < 0 && reply.length <= LONGEST_REPLY) return;
      const line = reply.slice(0, end).trim();
      // A refusal may come early. An all-clear for bytes not yet sent is worth nothing.
      if (end < 0 || (!isSent && line.endsWith('OK')))
        reject(new NoReplyError(address, 'its reply makes no sense'));
      else resolve(line);
    });
    socket.on('connect', async () => {
      socket.write(`z${command}\0`);
      try {
        if (chunks) await sendChunks(socket.setTimeout(timeouts.scanMs), chunks);
        isSent = true;
      } catch (error) {
        reject(error);
      }
    });
  }).finally(() => {
    signal?.removeEventListener('abort', abort);
    socket.destroy();
  });
}

/** Each chunk follows its length, and a length of zero ends the stream. */
async function sendChunks(socket: Socket, chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<void> {
  for await (const chunk of chunks) {
    if (socket.destroyed) return;
    const length = Buffer.alloc(4);
    length.writeUInt32BE(chunk.length);
    await new Promise((written) => {
      socket.cork();
      socket.write(length);
      // The extra turn lets a refusal be read before more is sent.
      socket.write(chunk, () => setImmediate(written));
      socket.uncork();
    });
  }
  if (!socket.destroyed) socket.write(Buffer.alloc(4));
}
