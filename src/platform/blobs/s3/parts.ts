import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorMessage, UnavailableError } from '../../failures.ts';
import type { SpooledFile } from '../blob-store.ts';

const MIB = 1024 * 1024;
/** S3 takes 10,000 parts of 5 MiB or more, and some stores want all but the last the same size. */
const STREAM_PART_BYTES = 8 * MIB;
const FILE_PART_BYTES = 32 * MIB;
const READ_BYTES = 256 * 1024;
/** What a Buffer costs beyond its bytes, which matters when they arrive a few at a time. */
const CHUNK_OVERHEAD_BYTES = 256;

/** Bytes of a known length that can be read again for a retry. */
export interface Part {
  readonly size: number;
  readonly isLast: boolean;
  read(): AsyncIterable<Buffer>;
  discard(): Promise<void>;
}

/** Memory shared by all uploads. Past it, parts wait on disk, so slow senders hold up nobody. */
export interface MemoryBudget {
  freeBytes: number;
}

export async function* partsOfFile({ path, size: total }: SpooledFile): AsyncIterable<Part> {
  for (let start = 0; start === 0 || start < total; start += FILE_PART_BYTES) {
    const size = Math.min(FILE_PART_BYTES, total - start);
    yield {
      size,
      isLast: start + size === total,
      async *read(): AsyncIterable<Buffer> {
        if (size > 0)
          yield* createReadStream(path, { start, end: start + size - 1, highWaterMark: READ_BYTES });
      },
      discard: async () => {},
    };
  }
}

/** The caller discards each part that it is given. */
export async function* partsOfStream(
  source: AsyncIterable<Buffer>,
  budget: MemoryBudget,
): AsyncIterable<Part> {
  let part = new BufferedPart(budget);
  try {
    for await (let chunk of source) {
      while (chunk.length > 0) {
        if (part.size === STREAM_PART_BYTES) {
          const full = part;
          part = new BufferedPart(budget);
          yield full;
        }
        const room = STREAM_PART_BYTES - part.size;
        await part.append(chunk.subarray(0, room));
        chunk = chunk.subarray(room);
      }
    }
  } catch (error) {
    await part.discard();
    throw error;
  }
  part.isLast = true;
  yield part;
}

class BufferedPart implements Part {
  size = 0;
  isLast = false;
  readonly #budget: MemoryBudget;
  #chunks: Buffer[] = [];
  #heldBytes = 0;
  /** What follows the chunks, once the budget has run out. */
  #overflow: FileHandle | undefined;

  constructor(budget: MemoryBudget) {
    this.#budget = budget;
  }

  async append(chunk: Buffer): Promise<void> {
    const cost = chunk.length + CHUNK_OVERHEAD_BYTES;
    this.size += chunk.length;
    if (!this.#overflow && cost <= this.#budget.freeBytes) {
      this.#budget.freeBytes -= cost;
      this.#heldBytes += cost;
      this.#chunks.push(chunk);
      return;
    }
    try {
      this.#overflow ??= await openNamelessFile();
      await this.#overflow.appendFile(chunk);
    } catch (error) {
      throw new UnavailableError(`Cannot write a temporary file: ${errorMessage(error)}`, { cause: error });
    }
  }

  async *read(): AsyncIterable<Buffer> {
    yield* this.#chunks;
    for (let position = 0; this.#overflow; ) {
      const { buffer, bytesRead } = await this.#overflow.read(
        Buffer.allocUnsafe(READ_BYTES),
        0,
        READ_BYTES,
        position,
      );
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }

  async discard(): Promise<void> {
    this.#budget.freeBytes += this.#heldBytes;
    this.#heldBytes = 0;
    this.#chunks = [];
    await this.#overflow?.close();
  }
}

/** Unlinked at once, so that not even a crash leaves it behind. */
async function openNamelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `stowage-part-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
