import { closeSync, constants, fdatasync, open, rename, unlink, writev } from 'node:fs';
import { promisify } from 'node:util';
import { errorCode } from '../failures.ts';
import { throwDiskFailure } from './disk-failures.ts';
import { BLOCK_BYTES, isAligned } from './write-in-batches.ts';

const openFile = promisify(open);
const writeBuffers = promisify(writev);
const syncData = promisify(fdatasync);
const renameFile = promisify(rename);
const removeFile = promisify(unlink);

/** A file that is written once from start to end. It uses bare descriptors, which cost less than handles. */
export class TemporaryFile {
  path: string;
  size = 0;
  readonly #descriptor: number;
  readonly #checkRoom: () => void;
  /** A second descriptor, which bypasses the page cache. Null where that is not possible. */
  #direct: number | null | undefined;
  /** Whether it still lies in the spool under a name. */
  #hasName = true;
  #discarding: Promise<void> | undefined;

  private constructor(path: string, descriptor: number, checkRoom: () => void) {
    this.path = path;
    this.#descriptor = descriptor;
    this.#checkRoom = checkRoom;
  }

  /** `checkRoom` is called before each write but the first, and throws to refuse it. */
  static async create(path: string, checkRoom: () => void): Promise<TemporaryFile> {
    return new TemporaryFile(path, await openFile(path, 'wx', 0o600).catch(throwDiskFailure), checkRoom);
  }

  async append(chunks: Buffer[]): Promise<void> {
    if (this.size > 0) this.#checkRoom();
    const { bytesWritten } = await writeBuffers(this.#descriptor, chunks, this.size).catch(throwDiskFailure);
    this.size += bytesWritten;
    // A short write hides its cause, usually a full disk; writing the rest brings it out.
    if (bytesWritten < chunks.reduce((length, chunk) => length + chunk.length, 0))
      await this.append([Buffer.concat(chunks).subarray(bytesWritten)]);
  }

  /**
   * For a file that will be synced: whole blocks of a slab go straight to the disk. That spares the copy into the
   * page cache, which costs more than receiving the bytes, and leaves the sync little to do. Other bytes, and any
   * on a file system that refuses, get a plain write.
   */
  async appendUncached(chunks: Buffer[]): Promise<void> {
    const [slab] = chunks;
    if (chunks.length !== 1 || !slab || !isAligned(slab) || this.size % BLOCK_BYTES !== 0)
      return this.append(chunks);
    if (this.#direct === undefined) this.#direct = await this.#openDirect();
    if (this.#direct === null) return this.append(chunks);
    this.#checkRoom();
    const { bytesWritten } = await writeBuffers(this.#direct, chunks, this.size).catch((error: unknown) =>
      errorCode(error) === 'EINVAL' ? { bytesWritten: 0 } : throwDiskFailure(error),
    );
    this.size += bytesWritten;
    if (bytesWritten === slab.length) return;
    this.#closeDirect();
    await this.append([slab.subarray(bytesWritten)]);
  }

  async sync(): Promise<void> {
    await syncData(this.#descriptor).catch(throwDiskFailure);
  }

  /** Renames it, within its file system. */
  async moveTo(path: string): Promise<void> {
    await renameFile(this.path, path);
    this.#hasName = false;
  }

  /** After this it goes when the process does, however that ends. Only Linux lets threads and children still open it. */
  async giveUpName(): Promise<void> {
    if (process.platform !== 'linux') return;
    await removeFile(this.path).catch(throwDiskFailure);
    this.#hasName = false;
    this.path = `/proc/${process.pid}/fd/${this.#descriptor}`;
  }

  /** Closes the file and removes it if it is still there. Safe to repeat. */
  discard(): Promise<void> {
    this.#discarding ??= (async () => {
      this.#closeDirect();
      closeQuietly(this.#descriptor);
      if (this.#hasName) await removeFile(this.path).catch(() => {});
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
