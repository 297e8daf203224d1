import type { Readable } from 'node:stream';
import type { Digested } from '../spool/digest.ts';

/** Both ends are inclusive, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

export interface BlobInfo {
  key: string;
  size: number;
  modifiedAt: number;
}

/** A finished temporary file on local disk, with its descriptor still open. See `Spool`. */
export interface SpooledFile {
  readonly path: string;
  readonly size: number;
  /** Set if it was hashed as it was written. */
  readonly digested?: Digested | undefined;
  sync(): Promise<void>;
  /** Renames it, within its file system. */
  moveTo(path: string): Promise<void>;
  /** Closes the file and removes it if it is still there. Safe to repeat. */
  discard(): Promise<void>;
}

export class BlobMissingError extends Error {
  override name = 'BlobMissingError';
  constructor(key: string) {
    super(`The blob ${key} is not in the store.`);
  }
}

/**
 * Immutable bytes under keys that are never reused. Every method throws `UnavailableError` when the
 * store is down or full.
 */
export interface BlobStore {
  /** Resolves once the bytes are durable. If the source throws, nothing is left and its error is rethrown. */
  put(key: string, source: AsyncIterable<Buffer>): Promise<void>;
  /** As `put`, and may move the file. The caller discards it afterwards. */
  putFile(key: string, file: SpooledFile): Promise<void>;
  /** Rejects with `BlobMissingError`. The caller must read the stream to its end or destroy it. */
  get(key: string, range?: ByteRange): Promise<Readable>;
  stat(key: string): Promise<BlobInfo | undefined>;
  /** Succeeds when the blob is already gone. */
  delete(key: string): Promise<void>;
  list(): AsyncIterable<BlobInfo>;
  /** Rejects unless the store can be reached now. */
  check(): Promise<void>;
  /** Removes what writes cut off by a crash left behind, if older than the given time. */
  sweepUnfinished?(olderThan: number): Promise<void>;
  /** Where the blob lies on this machine, for stores that keep it here. */
  localPath?(key: string): string;
  close?(): void;
}
