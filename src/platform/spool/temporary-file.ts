import { closeSync, constants, fdatasync, open, rename, unlink, writev } from 'node:fs';
import { promisify } from 'node:util';
import type { SpooledFile } from '../blobs/blob-store.ts';
import { errorCode } from '../failures.ts';
import type { Digested } from './digest.ts';
import { throwDiskFailure } from './disk-failures.ts';

const openFile = promisify(open);
const writeBuffers = promisify(writev);
const syncData = promisify(fdatasync);
const renameFile = promisify(rename);
const removeFile = promisify(unlink);

/** A file that is written once from start to end. It uses bare descriptors, which cost less than handles. */
export class TemporaryFile implements SpooledFile {
  readonly path: string;
  size = 0;
  digested: Digested | undefined;
  readonly #descriptor: number;
  /** A second descriptor, which bypasses the page cache. Null where that is not possible. */
  #direct: number | null | undefined;
  #wasMoved = false;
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

  /**
   * Writes whole blocks of a slab straight to the disk. That spares the copy into the page cache, which costs more
   * than receiving the bytes, and leaves the final sync little to do. A file system that refuses gets a plain write.
   */
  async appendDirectly(slab: Buffer): Promise<void> {
    if (this.#direct === undefined) this.#direct = await this.#openDirect();
    let written = 0;
    if (this.#direct !== null) {
      try {
        written = (await writeBuffers(this.#direct, [slab], this.size)).bytesWritten;
      } catch (error) {
        if (errorCode(error) !== 'EINVAL') throwDiskFailure(error);
      }
      this.size += written;
      if (written < slab.length) this.#closeDirect();
    }
    if (written < slab.length) await this.append([slab.subarray(written)], slab.length - written);
  }

  async sync(): Promise<void> {
    await syncData(this.#descriptor).catch(throwDiskFailure);
  }

  async moveTo(path: string): Promise<void> {
    await renameFile(this.path, path);
    this.#wasMoved = true;
  }

  discard(): Promise<void> {
    this.#discarding ??= (async () => {
      this.#closeDirect();
      closeQuietly(this.#descriptor);
      if (!this.#wasMoved) await removeFile(this.path).catch(() => {});
    })();
    return this.#discarding;
  }

  async #openDirect(): Promise<number | null> {
    if (constants.O_DIRECT === undefined) return null;
    return openFile(this.path, constants.O_WRONLY | constants.O_DIRECT).catch(() => null);
  }

  #closeDirect(): void {
    if (typeof this.#direct === 'number') closeQuietly(this.#direct);
    this.#direct = null;
  }
}

/** What was to be kept has been synced, so a failure here loses nothing. */
function closeQuietly(descriptor: number): void {
  try {
    closeSync(descriptor);
  } catch {}
}
