/**
 * Bytes arrive in chunks of about 64 KiB, and each write or hash costs a trip to another thread, so they are passed on
 * in batches. A batch is copied once, into a slab: memory that the disk and a hashing thread can both read as it is.
 */
import { availableParallelism } from 'node:os';
import { Batch } from './batch.ts';
import type { Digest } from './digest.ts';

const LARGEST_BATCH = 1024 * 1024;
/** With room for what encryption adds to a batch. */
const SLAB_BYTES = LARGEST_BATCH + 32 * 1024;
/** Direct I/O needs the memory, the offset and the length all to be multiples of the disk's block. */
export const BLOCK_BYTES = 4096;
const WASM_PAGE_BYTES = 65_536;
/** Enough to keep the disk and every hashing thread busy. */
const SLABS = Math.max(12, 2 * availableParallelism());
const SMALLEST_BATCH = 96 * 1024;
/** Shared by all writers, so that a thousand slow uploads hold no more memory than a few fast ones. */
const BATCH_BUDGET = 8 * 1024 * 1024;
/** What a slow sender has sent is written after this long, however little it is. */
const LONGEST_HOLD_MS = 5000;

interface Sink {
  write(chunks: Buffer[]): Promise<void>;
  ready?(): Promise<void>;
}

let writers = 0;
let slabMemory: ArrayBufferLike | undefined;
const freeSlabs: Buffer[] = [];
const waitingForSlab: ((slab: Buffer) => void)[] = [];

/** Resolves to the number of bytes. One batch is being written and hashed while the next one fills. */
export async function writeInBatches(
  source: AsyncIterable<Buffer>,
  sink: Sink,
  digest?: Digest,
): Promise<number> {
  const batch = new Batch();
  let size = 0;
  let writeBy = performance.now() + LONGEST_HOLD_MS;
  let writing: Promise<void> | undefined;
  writers++;
  try {
    for await (const chunk of source) {
      batch.add(chunk);
      size += chunk.length;
      while (batch.bytes >= (performance.now() < writeBy ? batchBytes() : BLOCK_BYTES)) {
        const chunks = batch.take(wholeBlocks(Math.min(batch.bytes, batchBytes())));
        writeBy = performance.now() + LONGEST_HOLD_MS;
        await writing;
        writing = writeThroughSlab(chunks, sink, digest).then(() => sink.ready?.());
        // Its failure is raised by the next await of it.
        writing.catch(() => {});
      }
    }
    await writing;
    if (batch.bytes > 0) await sink.write(batch.chunks);
  } catch (error) {
    await Promise.allSettled([writing]);
    await Promise.allSettled([digest?.finish([])]);
    throw error;
  } finally {
    writers--;
  }
  await digest?.finish(batch.chunks);
  return size;
}

/** For a sink that makes new bytes of its input: passes on the batch's whole blocks as `writeInBatches` does. */
export async function writeWholeBlocks(batch: Batch, sink: Sink): Promise<void> {
  while (batch.bytes >= BLOCK_BYTES)
    await writeThroughSlab(batch.take(wholeBlocks(Math.min(batch.bytes, SLAB_BYTES))), sink);
}

/** Whether these bytes can go to a disk by direct I/O. */
export function isAligned({ buffer, byteOffset, length }: Buffer): boolean {
  return buffer === slabMemory && byteOffset % BLOCK_BYTES === 0 && length % BLOCK_BYTES === 0;
}

function batchBytes(): number {
  return wholeBlocks(Math.max(SMALLEST_BATCH, Math.min(LARGEST_BATCH, BATCH_BUDGET / writers)));
}

function wholeBlocks(bytes: number): number {
  return bytes - (bytes % BLOCK_BYTES);
}

/** All uploads share a few slabs, so none is held while waiting on a client or a remote store. */
async function writeThroughSlab(chunks: Buffer[], sink: Sink, digest?: Digest): Promise<void> {
  slabMemory ??= allocateSlabs();
  const slab = freeSlabs.pop() ?? (await new Promise<Buffer>((resolve) => waitingForSlab.push(resolve)));
  let length = 0;
  for (const chunk of chunks) {
    // Into shared memory, `copy` goes a word or even a byte at a time; `fill` is a plain memcpy.
    slab.fill(chunk, length, length + chunk.length);
    length += chunk.length;
  }
  const bytes = slab.subarray(0, length);
  const readers = [sink.write([bytes]), digest?.add(bytes)];
  // Neither may still be reading the slab when it is lent again.
  await Promise.allSettled(readers);
  const next = waitingForSlab.shift();
  if (next) next(slab);
  else freeSlabs.push(slab);
  await Promise.all(readers);
}

/** WebAssembly's memory is the only kind in JavaScript that is both shared between threads and aligned to pages. */
function allocateSlabs(): ArrayBufferLike {
  const pages = Math.ceil((SLABS * SLAB_BYTES) / WASM_PAGE_BYTES);
  const { buffer } = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  for (let at = 0; at < SLABS; at++) freeSlabs.push(Buffer.from(buffer, at * SLAB_BYTES, SLAB_BYTES));
  return buffer;
}
