import { mkdirSync, statfsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SpooledFile } from '../blobs/blob-store.ts';
import { UnavailableError } from '../failures.ts';
import { newId } from '../ids.ts';
import { Batch } from './batch.ts';
import { Digest, type Digested } from './digest.ts';
import { throwDiskFailure } from './disk-failures.ts';
import { BLOCK_BYTES, SLAB_BYTES, withSlab } from './slabs.ts';
import { TemporaryFile } from './temporary-file.ts';

const SMALLEST_BATCH = 96 * 1024;
/** Shared by all writers, so that a thousand slow uploads hold no more memory than a few fast ones. */
const BATCH_BUDGET = 8 * 1024 * 1024;
/** What a slow sender has sent is written after this long, however little it is. */
const LONGEST_HOLD_MS = 5000;
const FREE_SPACE_MAX_AGE_MS = 250;

export interface SpoolOptions {
  /** Whether the file is going to be synced. One that is not had better stay in the page cache. */
  durable: boolean;
  hashed?: boolean;
}

export type HashedFile = SpooledFile & { digested: Digested };

/** The directory of temporary files. It shares a file system with the disk store, which moves them in. */
export class Spool {
  readonly #directory: string;
  readonly #minFreeBytes: number;
  #writers = 0;
  #free = { bytes: 0, measuredAt: Number.NEGATIVE_INFINITY };

  constructor(directory: string, minFreeBytes: number) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    this.#directory = directory;
    this.#minFreeBytes = minFreeBytes;
  }

  /** The caller must discard the file. If the source throws, nothing is left and its error is rethrown. */
  write(source: AsyncIterable<Buffer>, options: SpoolOptions & { hashed: true }): Promise<HashedFile>;
  write(source: AsyncIterable<Buffer>, options: SpoolOptions): Promise<SpooledFile>;
  async write(source: AsyncIterable<Buffer>, options: SpoolOptions): Promise<SpooledFile> {
    const file = await TemporaryFile.create(join(this.#directory, newId()));
    this.#writers++;
    try {
      await this.#fill(file, source, options);
      return file;
    } catch (error) {
      await file.discard();
      throw error;
    } finally {
      this.#writers--;
    }
  }

  get freeBytes(): number {
    if (performance.now() - this.#free.measuredAt > FREE_SPACE_MAX_AGE_MS) {
      try {
        const { bavail, bsize } = statfsSync(this.#directory);
        this.#free = { bytes: bavail * bsize, measuredAt: performance.now() };
      } catch (error) {
        throwDiskFailure(error);
      }
    }
    return this.#free.bytes;
  }

  /** Refuses uploads while there is still room for the database, so that everything else keeps working. */
  checkRoom(): void {
    if (this.freeBytes < this.#minFreeBytes) {
      throw new UnavailableError(
        'Uploads are paused: the disk has less free space than STOWAGE_MIN_FREE_BYTES.',
      );
    }
  }

  /** Removes the files that a crash left, if last written before the given time. */
  async sweep(olderThan: number): Promise<void> {
    for (const name of await readdir(this.#directory)) {
      const path = join(this.#directory, name);
      const modifiedAt = (await stat(path).catch(() => undefined))?.mtimeMs;
      if (modifiedAt !== undefined && modifiedAt < olderThan)
        await rm(path, { force: true, recursive: true });
    }
  }

  /** One batch is being written and hashed while the next one fills. */
  async #fill(file: TemporaryFile, source: AsyncIterable<Buffer>, options: SpoolOptions): Promise<void> {
    const digest = options.hashed ? new Digest() : undefined;
    const batch = new Batch();
    let writeBy = performance.now() + LONGEST_HOLD_MS;
    let writing: Promise<void> | undefined;
    try {
      for await (const chunk of source) {
        batch.add(chunk);
        while (batch.bytes >= (performance.now() < writeBy ? this.#batchBytes : BLOCK_BYTES)) {
          const chunks = batch.take(wholeBlocks(Math.min(batch.bytes, this.#batchBytes)));
          writeBy = performance.now() + LONGEST_HOLD_MS;
          await writing;
          if (options.durable) this.checkRoom();
          writing = writeBatch(file, chunks, options, digest);
          // Its failure is raised by the next await of it.
          writing.catch(() => {});
        }
      }
      await writing;
      if (batch.bytes > 0) await file.append(batch.chunks, batch.bytes);
    } catch (error) {
      await Promise.allSettled([writing]);
      await Promise.allSettled([digest?.finish()]);
      throw error;
    }
    file.digested = await digest?.finish(batch.chunks);
  }

  get #batchBytes(): number {
    return wholeBlocks(Math.max(SMALLEST_BATCH, Math.min(SLAB_BYTES, BATCH_BUDGET / this.#writers)));
  }
}

function wholeBlocks(bytes: number): number {
  return bytes - (bytes % BLOCK_BYTES);
}

function writeBatch(
  file: TemporaryFile,
  chunks: Buffer[],
  { durable }: SpoolOptions,
  digest?: Digest,
): Promise<void> {
  return withSlab(async (slab) => {
    let length = 0;
    for (const chunk of chunks) {
      // Into shared memory, `copy` goes a word or even a byte at a time; `fill` is a plain memcpy.
      slab.fill(chunk, length, length + chunk.length);
      length += chunk.length;
    }
    const bytes = slab.subarray(0, length);
    const readers = [
      durable ? file.appendDirectly(bytes) : file.append([bytes], bytes.length),
      digest?.add(bytes),
    ];
    // Neither may still be reading the slab when it is lent again.
    await Promise.allSettled(readers);
    await Promise.all(readers);
  });
}
