import { close, fdatasync, open, unlink, writev } from 'node:fs';
import { promisify } from 'node:util';
import type { SpooledFile } from './blob-store.ts';
import { throwDiskFailure } from './disk-failures.ts';

const openFile = promisify(open);
const writeBuffers = promisify(writev);
const syncData = promisify(fdatasync);
const closeFile = promisify(close);
const removeFile = promisify(unlink);

/** A file that is written once from start to end. It uses bare descriptors, which cost less than handles. */
export class TemporaryFile implements SpooledFile {
  readonly path: string;
  size = 0;
  readonly #descriptor: number;
  #earlySync: Promise<void> | undefined;
  #earlySyncFailure: unknown;
  #discarding: Promise<void> | undefined;

  private constructor(path: string, descriptor: number) {
    this.path = path;
    this.#descriptor = descriptor;
  }

  static async create(path: string): Promise<TemporaryFile> {
    return new TemporaryFile(path, await openFile(path, 'wx', 0o600).catch(throwDiskFailure));
  }

  async append(buffers: Buffer[], length: number): Promise<void> {
    const { bytesWritten } = await writeBuffers(this.#descriptor, buffers, this.size).catch(throwDiskFailure);
    this.size += bytesWritten;
    // A short write hides its cause, usually a full disk; writing the rest brings it out.
    if (bytesWritten < length)
      await this.append([Buffer.concat(buffers).subarray(bytesWritten)], length - bytesWritten);
  }

  /** Starts the disk on what is written so far, so that the final sync has little left to do. */
  startSync(): void {
    this.#earlySync ??= syncData(this.#descriptor)
      .catch((error: unknown) => {
        // The kernel reports a failed write-back only once, so the final sync must hear of it from us.
        this.#earlySyncFailure = error;
      })
      .finally(() => {
        this.#earlySync = undefined;
      });
  }

  async sync(): Promise<void> {
    await Promise.all([this.#earlySync, syncData(this.#descriptor).catch(throwDiskFailure)]);
    if (this.#earlySyncFailure !== undefined) throwDiskFailure(this.#earlySyncFailure);
  }

  discard(): Promise<void> {
    this.#discarding ??= (async () => {
      await this.#earlySync;
      await Promise.allSettled([closeFile(this.#descriptor), removeFile(this.path)]);
    })();
    return this.#discarding;
  }
}
