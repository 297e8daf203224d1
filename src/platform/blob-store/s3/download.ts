import { Readable } from 'node:stream';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import { BlobMissingError, type ByteRange } from '../blob-store.ts';
import { type Bucket, IDLE_LIMIT_MS, refusalOf, storeUnavailable } from './bucket.ts';

export async function download(bucket: Bucket, key: string, range?: ByteRange): Promise<Readable> {
  const Range = range && `bytes=${range.start}-${range.end}`;
  const command = new GetObjectCommand({ Bucket: bucket.name, Key: key, Range });
  try {
    const { Body } = await bucket.request((attempt) => bucket.client.send(command, attempt));
    return guard(Body as Readable);
  } catch (error) {
    throw refusalOf(error) === 'NoSuchKey' ? new BlobMissingError(key) : error;
  }
}

/** Reports a cut or silent store as an outage. Silence counts only while the reader is waiting. */
function guard(body: Readable): Readable {
  let timer: NodeJS.Timeout | undefined;
  const output = new Readable({
    highWaterMark: 64 * 1024,
    read(): void {
      clearTimeout(timer);
      timer = setTimeout(() => body.destroy(new Error('it stopped sending')), IDLE_LIMIT_MS);
      body.resume();
    },
    destroy(error, done): void {
      clearTimeout(timer);
      body.destroy();
      done(error);
    },
  });
  body.on('data', (chunk: Buffer) => {
    clearTimeout(timer);
    if (!output.push(chunk)) body.pause();
  });
  body.on('end', () => {
    clearTimeout(timer);
    output.push(null);
  });
  body.on('error', (error) => output.destroy(storeUnavailable(error)));
  // A failure before the caller starts reading stays on the stream, and must not end the process.
  return output.on('error', () => {});
}
