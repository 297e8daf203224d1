import type { Readable } from 'node:stream';
import { newId } from '../ids.ts';
import type { Digest } from '../spool/digest.ts';
import { writeInBatches } from '../spool/write-in-batches.ts';

/**
 * Immutable bytes under keys that are never reused. Every byte goes in and out through these methods, so one store
 * can wrap another. Each throws `UnavailableError` when the store is down or full.
 */
export interface BlobStore {
  create(key: string): Promise<BlobWriter>;
  /** Rejects with `BlobMissingError`. The caller must read the stream to its end or destroy it. */
  get(key: string): Promise<Readable>;
  /**
   * For downloads: gives a range to `deliver`, a piece at a time. A store of plain files may give what lies between two
   * pieces to `fromFile`. Rejects with `BlobMissingError` or `BlobDamagedError`.
   */
  send(blob: SizedBlob, range: ByteRange, deliver: Deliver, fromFile?: SendFromFile): Promise<void>;
  /** For scanners and decoders, which need a file. Rejects as `send` does. */
  localCopy(blob: SizedBlob): Promise<LocalCopy>;
  /** In a store whose blobs are plain files on this machine: where one lies, below the store's root. */
  plainPath?(key: string): string;
  stat(key: string): Promise<BlobInfo | undefined>;
  /** Succeeds when the blob is already gone. */
  delete(key: string): Promise<void>;
  list(): AsyncIterable<BlobInfo>;
  /** Rejects unless the store can be used now. */
  check(): Promise<void>;
  /** Throws unless a blob of this size would fit, in a store that can tell. */
  checkRoom?(size: number): void;
  /** Removes what writes cut off by a crash left behind, if older than the given time. */
  sweepUnfinished?(olderThan: number): Promise<void>;
  /** For `doctor`: a way in which the store is set up that works, but that the operator should know of. */
  warning?(): Promise<string | undefined>;
  /** In a store that encrypts: does the same for a few bytes of a file that a row must hold. */
  seal?(bytes: Buffer): Promise<Buffer>;
  unseal?(sealed: Buffer): Promise<Buffer>;
  close?(): void;
}

/** A blob that is being written. Each call must have settled before the next. */
export interface BlobWriter {
  /** It borrows memory that all uploads share until it settles, so it must not wait on a network. */
  write(chunks: Buffer[]): Promise<void>;
  /** Called between writes, for a store that must wait before it takes more. */
  ready?(): Promise<void>;
  /** Resolves once the blob is durable. Until then it does not exist. */
  commit(): Promise<void>;
  /** Call it on every path. It frees what the writer holds, and leaves nothing unless the blob was committed. */
  close(): Promise<void>;
}

/** Resolves once the piece's memory may be reused: to true for the next piece, or to false to stop. */
export type Deliver = (piece: Buffer) => Promise<boolean>;

/** Takes as many of these bytes of an open file as it can without waiting for the client, and resolves to that count. */
export type SendFromFile = (descriptor: number, position: number, length: number) => Promise<number>;

/** A file that may only be read, until it is released. */
export interface LocalCopy {
  path: string;
  release(): Promise<void>;
}

/** A blob, and the size that it must have. */
export interface SizedBlob {
  key: string;
  size: number;
}

export interface BlobInfo extends SizedBlob {
  modifiedAt: number;
}

/** Both ends are inclusive, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

export class BlobMissingError extends Error {
  override name = 'BlobMissingError';
  constructor(key: string) {
    super(`The blob ${key} is not in the store.`);
  }
}

export class BlobDamagedError extends Error {
  override name = 'BlobDamagedError';
  constructor(key: string, fault = 'is not what was stored') {
    super(`The blob ${key} ${fault}.`);
  }
}

export function isLostBlob(error: unknown): error is BlobMissingError | BlobDamagedError {
  return error instanceof BlobMissingError || error instanceof BlobDamagedError;
}

/** `<day>/<hour>/<uuid>`. Blobs written together share a directory, and so share its sync. */
export function newBlobKey(now: number): string {
  const time = new Date(now).toISOString();
  return `${time.slice(0, 10)}/${time.slice(11, 13)}/${newId()}`;
}

/** Whatever else is in a store belongs to somebody else, and is never ours to remove. Encryption adds the suffix. */
export function isBlobKey(key: string): boolean {
  return /^\d{4}-\d\d-\d\d\/\d\d\/[\da-f-]{36}(?:\.enc)?$/.test(key);
}

/** Opens the blob once its first bytes are asked for, and throws unless it has its size. */
export async function* readExactly(
  { key, size }: SizedBlob,
  open: () => Promise<Readable>,
): AsyncGenerator<Buffer> {
  let left = size;
  for await (const chunk of await open()) {
    left -= chunk.length;
    if (left < 0) break;
    yield chunk;
  }
  if (left !== 0) throw new BlobDamagedError(key);
}

/** A short range, in memory. */
export async function readRange(store: BlobStore, blob: SizedBlob, range: ByteRange): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(range.end - range.start + 1);
  let filled = 0;
  await store.send(blob, range, async (piece) => {
    piece.copy(bytes, Math.min(filled, bytes.length));
    filled += piece.length;
    return true;
  });
  if (filled !== bytes.length) throw new BlobDamagedError(blob.key);
  return bytes;
}

/** A blob whose bytes have all been written. Commit it or not, and then close its writer. */
export interface DraftBlob extends SizedBlob {
  writer: Pick<BlobWriter, 'commit' | 'close'>;
}

/** If the source throws, nothing is left and its error is rethrown. */
export async function draftBlob(
  store: BlobStore,
  key: string,
  source: AsyncIterable<Buffer>,
  digest?: Digest,
): Promise<DraftBlob> {
  const writer = await store.create(key);
  try {
    return { key, writer, size: await writeInBatches(source, writer, digest) };
  } catch (error) {
    await writer.close();
    throw error;
  }
}

/** Resolves once the bytes are durable. */
export async function putBlob(store: BlobStore, key: string, source: AsyncIterable<Buffer>): Promise<void> {
  const { writer } = await draftBlob(store, key, source);
  await writer.commit().finally(() => writer.close());
}
