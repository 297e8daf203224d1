import { existsSync, mkdirSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLockFile } from '../database/sqlite/file-lock.ts';
import { UnavailableError } from '../failures.ts';
import { newId } from '../ids.ts';
import { throwDiskFailure } from './disk-failures.ts';
import { freeBytesIn } from './mounts.ts';
import { TemporaryFile } from './temporary-file.ts';
import { writeInBatches } from './write-in-batches.ts';

const FREE_SPACE_MAX_AGE_MS = 250;

/**
 * The directory of temporary files, and the room that they may take. Servers that share it each hold a numbered
 * lock and put that number before their files' names, so a free lock shows which files a dead process left.
 */
export class Spool {
  readonly directory: string;
  readonly #minFreeBytes: number;
  #owner: number | undefined;
  #free = { bytes: 0, measuredAt: Number.NEGATIVE_INFINITY };
  /** Promised to copies that are still being written. */
  #reservedBytes = 0;

  constructor(directory: string, minFreeBytes: number) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    this.directory = directory;
    this.#minFreeBytes = minFreeBytes;
  }

  /** The caller must discard the file. */
  create(): Promise<TemporaryFile> {
    const path = join(this.directory, `${this.#owner ?? 'any'}.${newId()}`);
    return TemporaryFile.create(path, () => this.checkRoom());
  }

  /** A file of known size. It is refused before `source` is read if it would not fit. */
  async copy(
    source: AsyncIterable<Buffer>,
    size: number,
    { isNameless = false } = {},
  ): Promise<TemporaryFile> {
    this.checkRoom(this.#reservedBytes + size);
    this.#reservedBytes += size;
    let file: TemporaryFile | undefined;
    try {
      const copy = await this.create();
      file = copy;
      if (isNameless) await copy.giveUpName();
      await writeInBatches(source, { write: (chunks) => copy.append(chunks) });
      return copy;
    } catch (error) {
      await file?.discard();
      throw error;
    } finally {
      this.#reservedBytes -= size;
    }
  }

  get freeBytes(): number {
    if (performance.now() - this.#free.measuredAt > FREE_SPACE_MAX_AGE_MS) {
      try {
        this.#free = { bytes: freeBytesIn(this.directory), measuredAt: performance.now() };
      } catch (error) {
        throwDiskFailure(error);
      }
    }
    return this.#free.bytes;
  }

  /** Refuses while there is still room for the database, so that everything else keeps working. */
  checkRoom(wantedBytes = 0): void {
    if (wantedBytes > 0) this.#free.measuredAt = Number.NEGATIVE_INFINITY;
    if (this.freeBytes - wantedBytes >= this.#minFreeBytes) return;
    throw new UnavailableError(
      wantedBytes === 0
        ? 'Uploads are paused: the disk has less free space than STOWAGE_MIN_FREE_BYTES.'
        : 'The disk is full: a copy of this file would leave it less free space than STOWAGE_MIN_FREE_BYTES.',
    );
  }

  /** For one of several servers: takes the lowest free lock. Resolves to the function that releases it. */
  async joinAsServer(): Promise<() => void> {
    for (let owner = 0; ; owner++) {
      const release = tryLockFile(this.#lockPath(owner));
      if (release === undefined) continue;
      await this.#remove((name) => name.startsWith(`${owner}.`));
      this.#owner = owner;
      return release;
    }
  }

  /** Removes the files of servers that have died, and any that were last written before the given time. */
  async sweep(olderThan: number): Promise<void> {
    for (let owner = 0; existsSync(this.#lockPath(owner)); owner++) {
      const release = owner === this.#owner ? undefined : tryLockFile(this.#lockPath(owner));
      if (release) await this.#remove((name) => name.startsWith(`${owner}.`)).finally(release);
    }
    await this.#remove(async (name) => {
      const file = await stat(join(this.directory, name)).catch(() => undefined);
      return file !== undefined && file.mtimeMs < olderThan;
    });
  }

  #lockPath(owner: number): string {
    return `${this.directory}-${owner}.lock`;
  }

  async #remove(isLeftOver: (name: string) => boolean | Promise<boolean>): Promise<void> {
    for (const name of await readdir(this.directory)) {
      if (await isLeftOver(name)) await rm(join(this.directory, name), { force: true, recursive: true });
    }
  }
}
