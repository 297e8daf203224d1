import { mkdirSync, statfsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UnavailableError } from '../failures.ts';
import { newId } from '../ids.ts';
import type { SpooledFile } from './blob-store.ts';
import { throwDiskFailure } from './disk-failures.ts';
import { TemporaryFile } from './temporary-file.ts';

const LARGEST_BATCH = 1024 * 1024;
const SMALLEST_BATCH = 32 * 1024;
/** Shared by all writers, so that a thousand slow uploads hold no more memory than a few fast ones. */
const BATCH_BUDGET = 8 * 1024 * 1024;
const MAX_BUFFERS_IN_BATCH = 128;
const EARLY_SYNC_BYTES = 8 * 1024 * 1024;
const FREE_SPACE_MAX_AGE_MS = 250;

export interface SpoolOptions {
  /** Whether the file is going to be synced, so that the disk should start on it early. */
  syncEarly: boolean;
}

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

  /** One batch is on its way to the disk while the next one fills. */
  async #fill(
    file: TemporaryFile,
    source: AsyncIterable<Buffer>,
    { syncEarly }: SpoolOptions,
  ): Promise<void> {
    let batch: Buffer[] = [];
    let batchBytes = 0;
    let syncedBytes = 0;
    let writing: Promise<void> | undefined;
    try {
      for await (const chunk of source) {
        batch.push(chunk);
        batchBytes += chunk.length;
        const fullBatch = Math.max(SMALLEST_BATCH, Math.min(LARGEST_BATCH, BATCH_BUDGET / this.#writers));
        if (batchBytes < fullBatch && batch.length < MAX_BUFFERS_IN_BATCH) continue;
        await writing;
        if (syncEarly && file.size - syncedBytes >= EARLY_SYNC_BYTES) {
          this.checkRoom();
          syncedBytes = file.size;
          file.startSync();
        }
        writing = file.append(batch, batchBytes);
        // Its failure is raised by the next await of it.
        writing.catch(() => {});
        batch = [];
        batchBytes = 0;
      }
    } finally {
      await writing;
    }
    if (batchBytes > 0) await file.append(batch, batchBytes);
  }
}
