/**
 * Downloads read into buffers that are used again and again. A stream allocates a new one for every read, and at
 * gigabytes a second, clearing and collecting those costs more than the copying.
 */
import { close, closeSync, fstatSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import {
  BlobDamagedError,
  type ByteRange,
  type Deliver,
  type SendFromFile,
  type SizedBlob,
} from '../blob-store.ts';
import type { QuickReads } from './quick-reads.ts';

const readInto = promisify(read);

const LARGE_BUFFER = 1024 * 1024;
const SMALL_BUFFER = 64 * 1024;
/** Once these are all in use, further downloads get small buffers, so slow readers cannot hoard memory. */
const LARGE_BUFFERS = 16;
/** Copying more than this is better left to another core. */
const LARGEST_QUICK_READ = 256 * 1024;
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

/** Closes the descriptor when it is done. */
export async function sendFile(
  descriptor: number,
  blob: SizedBlob,
  range: ByteRange,
  quickly: QuickReads,
  deliver: Deliver,
  fromFile?: SendFromFile,
): Promise<void> {
  const end = range.end + 1;
  const buffer = takeBuffer(fromFile ? SMALL_BUFFER : end - range.start);
  let isWanted = true;
  try {
    if (fstatSync(descriptor).size !== blob.size) throw new BlobDamagedError(blob.key);
    for (let position = range.start; position < end && isWanted; ) {
      const length = Math.min(buffer.length, end - position);
      const inPool = async (): Promise<number> =>
        (await readInto(descriptor, buffer, 0, length, position)).bytesRead;
      const bytesRead = await (end - range.start <= LARGEST_QUICK_READ
        ? quickly.run(() => readSync(descriptor, buffer, 0, length, position), inPool)
        : inPool());
      if (bytesRead === 0) throw new BlobDamagedError(blob.key);
      position += bytesRead;
      isWanted = await deliver(buffer.subarray(0, bytesRead));
      // The next piece is what waits for a slow client, and the last one ends the reply.
      if (fromFile && isWanted && end - position > buffer.length)
        position += await fromFile(descriptor, position, end - position - 1);
    }
  } finally {
    returnBuffer(buffer, isWanted);
    // Closing costs less than the trip to the thread pool, unless it frees a large file that was deleted meanwhile.
    if (blob.size <= LARGE_BUFFER) closeSync(descriptor);
    else close(descriptor, () => {});
  }
}
