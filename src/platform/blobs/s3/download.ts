import { Readable } from 'node:stream';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import { BlobMissingError, type ByteRange } from '../blob-store.ts';
import { type Bucket, IDLE_LIMIT_MS, MAX_ATTEMPTS, refusalOf, storeUnavailable } from './bucket.ts';

export async function download(bucket: Bucket, key: string, range?: ByteRange): Promise<Readable> {
  const { body, length } = await open(bucket, key, range);
  const start = range?.start ?? 0;
  const reopen = async (rest: ByteRange): Promise<Readable> => (await open(bucket, key, rest)).body;
  return new Download(body, { start, end: start + length - 1 }, reopen);
}

async function open(
  bucket: Bucket,
  key: string,
  range?: ByteRange,
): Promise<{ body: Readable; length: number }> {
  const Range = range && `bytes=${range.start}-${range.end}`;
  const command = new GetObjectCommand({ Bucket: bucket.name, Key: key, Range });
  try {
    const { Body, ContentLength } = await bucket.request((attempt) => bucket.client.send(command, attempt));
    return { body: Body as Readable, length: ContentLength ?? 0 };
  } catch (error) {
    throw refusalOf(error) === 'NoSuchKey' ? new BlobMissingError(key) : error;
  }
}

/**
 * Stores drop a connection that goes unread for half a minute, as when a video is paused. Blobs never change,
 * so a response that is cut or falls silent carries on from the next byte. Silence counts only while the reader waits.
 */
class Download extends Readable {
  readonly #rest: ByteRange;
  readonly #reopen: (rest: ByteRange) => Promise<Readable>;
  /** Undefined between a cut and the next response. */
  #body: Readable | undefined;
  /** Set while the reader is waiting for the body. */
  #timer: NodeJS.Timeout | undefined;
  /** Responses that have failed since the last byte came. */
  #failures = 0;

  constructor(body: Readable, rest: ByteRange, reopen: (rest: ByteRange) => Promise<Readable>) {
    super({ highWaterMark: 64 * 1024 });
    this.#rest = rest;
    this.#reopen = reopen;
    this.#follow(body);
    // A failure before the caller starts reading stays on the stream, and must not end the process.
    this.on('error', () => {});
  }

  override _read(): void {
    if (this.#body === undefined) {
      this.#carryOn().catch((error: Error) => this.destroy(error));
      return;
    }
    const limitMs = IDLE_LIMIT_MS * (1 + this.#failures / 2);
    this.#timer ??= setTimeout(() => this.#body?.destroy(new Error('it stopped sending')), limitMs);
    this.#body.resume();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#stopWaiting();
    this.#body?.destroy();
    done(error);
  }

  #follow(body: Readable): void {
    this.#body = body.pause();
    body.on('data', (chunk: Buffer) => {
      this.#stopWaiting();
      this.#rest.start += chunk.length;
      this.#failures = 0;
      if (!this.push(chunk)) body.pause();
    });
    body.on('end', () => {
      this.#stopWaiting();
      this.push(null);
    });
    body.on('error', (error) => {
      body.removeAllListeners('data');
      this.#body = undefined;
      if (++this.#failures === MAX_ATTEMPTS || this.#rest.start > this.#rest.end)
        this.destroy(storeUnavailable(error));
      else if (this.#stopWaiting()) this._read();
    });
  }

  async #carryOn(): Promise<void> {
    this.#follow(await this.#reopen(this.#rest));
    if (this.destroyed) this.#body?.destroy();
    else this._read();
  }

  /** True if the reader was waiting. */
  #stopWaiting(): boolean {
    const wasWaiting = this.#timer !== undefined;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return wasWaiting;
  }
}
