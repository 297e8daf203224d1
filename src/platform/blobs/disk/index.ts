import { createReadStream, mkdirSync, open, openSync, statSync } from 'node:fs';
import { access, constants, mkdir, opendir, stat, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { errorCode, UnavailableError } from '../../failures.ts';
import { throwDiskFailure } from '../../spool/disk-failures.ts';
import { areOnDifferentMounts } from '../../spool/mounts.ts';
import type { Spool } from '../../spool/spool.ts';
import type { TemporaryFile } from '../../spool/temporary-file.ts';
import {
  BlobDamagedError,
  type BlobInfo,
  BlobMissingError,
  type BlobStore,
  type BlobWriter,
  type ByteRange,
  type Deliver,
  type LocalCopy,
  type SendFromFile,
  type SizedBlob,
} from '../blob-store.ts';
import { SharedDirectorySync } from '../directory-sync.ts';
import { QuickReads } from './quick-reads.ts';
import { sendFile } from './send-file.ts';

const openFile = promisify(open);

const READ_CHUNK_BYTES = 256 * 1024;
const SAFE_KEY = /^[\w-][\w.-]*(?:\/[\w-][\w.-]*)*$/;

/** Blobs are moved in from the spool, so if `root` is a mount of its own the spool goes there, under a name that is no key. */
export function spoolDirectoryFor(root: string, usual: string): string {
  mkdirSync(usual, { recursive: true, mode: 0o700 });
  if (!areOnDifferentMounts(usual, root)) return usual;
  const inside = join(root, '.tmp');
  try {
    mkdirSync(inside, { recursive: true, mode: 0o700 });
    return inside;
  } catch {
    // A disk that cannot be written to still serves downloads.
    return usual;
  }
}

/** A blob is written in the spool, synced, and moved under its key, so a file under `root` is always whole. */
export class DiskBlobStore implements BlobStore {
  readonly #root: string;
  readonly #spool: Spool;
  readonly #quickly: QuickReads;
  readonly #directorySync = new SharedDirectorySync();
  #lastDirectory: { path: string; durable: Promise<void> } | undefined;

  constructor(root: string, spool: Spool) {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    this.#root = root;
    this.#spool = spool;
    this.#quickly = new QuickReads(root);
  }

  async create(key: string): Promise<BlobWriter> {
    const path = this.#pathOf(key);
    const file = await this.#spool.create();
    return {
      write: (chunks) => file.appendUncached(chunks),
      commit: () => this.#keep(file, path),
      close: () => file.discard(),
    };
  }

  async get(key: string): Promise<Readable> {
    return createReadStream('', { fd: await this.#open(key), highWaterMark: READ_CHUNK_BYTES });
  }

  async send(blob: SizedBlob, range: ByteRange, deliver: Deliver, fromFile?: SendFromFile): Promise<void> {
    return sendFile(await this.#open(blob.key), blob, range, this.#quickly, deliver, fromFile);
  }

  plainPath(key: string): string {
    return this.#pathOf(key).slice(this.#root.length);
  }

  /** The blob itself, since it never changes. */
  async localCopy({ key, size }: SizedBlob): Promise<LocalCopy> {
    const found = await this.stat(key);
    if (found?.size !== size) throw found ? new BlobDamagedError(key) : new BlobMissingError(key);
    return { path: this.#pathOf(key), release: async () => {} };
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    const path = this.#pathOf(key);
    const found = await this.#quickly
      .run(
        () => statSync(path),
        () => stat(path),
      )
      .catch((error: unknown) => this.#confirmAbsent(error));
    return found && { key, size: found.size, modifiedAt: Math.floor(found.mtimeMs) };
  }

  async delete(key: string): Promise<void> {
    await unlink(this.#pathOf(key)).catch((error: unknown) => this.#confirmAbsent(error));
  }

  async *list(prefix = ''): AsyncIterable<BlobInfo> {
    for await (const entry of await opendir(join(this.#root, prefix)).catch(throwDiskFailure)) {
      const key = prefix + entry.name;
      // Such as `lost+found` or `.DS_Store`: not ours.
      if (!SAFE_KEY.test(key)) continue;
      if (entry.isDirectory()) yield* this.list(`${key}/`);
      else {
        const blob = await this.stat(key);
        if (blob) yield blob;
      }
    }
  }

  checkRoom(size: number): void {
    this.#spool.checkRoom(size);
  }

  async check(): Promise<void> {
    await this.#checkRoot();
    if (areOnDifferentMounts(this.#spool.directory, this.#root))
      throw new UnavailableError('Storage cannot be used: the mount of blobs/ has changed. Restart Stowage.');
  }

  async #checkRoot(): Promise<void> {
    await access(this.#root, constants.R_OK | constants.W_OK).catch(throwDiskFailure);
  }

  #pathOf(key: string): string {
    if (!SAFE_KEY.test(key)) throw new Error(`${JSON.stringify(key)} is not a blob key.`);
    return `${this.#root}/${key}`;
  }

  #open(key: string): Promise<number> {
    const path = this.#pathOf(key);
    return this.#quickly
      .run(
        () => openSync(path, 'r'),
        () => openFile(path, 'r'),
      )
      .catch(async (error: unknown) => {
        await this.#confirmAbsent(error);
        throw new BlobMissingError(key);
      });
  }

  async #keep(file: TemporaryFile, path: string): Promise<void> {
    await file.sync();
    try {
      await this.#makeDirectory(dirname(path));
      await file.moveTo(path);
      await this.#directorySync.sync(dirname(path));
    } catch (error) {
      this.#lastDirectory = undefined;
      await unlink(path).catch(() => {});
      throwDiskFailure(error);
    }
  }

  /** A blob is missing only if the store itself is there: an unmounted disk is an outage. */
  async #confirmAbsent(error: unknown): Promise<undefined> {
    if (errorCode(error) !== 'ENOENT') throwDiskFailure(error);
    await this.#checkRoot();
  }

  #makeDirectory(path: string): Promise<void> {
    if (this.#lastDirectory?.path !== path) this.#lastDirectory = { path, durable: this.#makeDurably(path) };
    return this.#lastDirectory.durable;
  }

  async #makeDurably(path: string): Promise<void> {
    if (path !== this.#root) {
      await this.#makeDurably(dirname(path));
      await mkdir(path, { mode: 0o700 }).catch((error: unknown) => {
        if (errorCode(error) !== 'EEXIST') throw error;
      });
    }
    await this.#directorySync.sync(dirname(path));
  }
}
