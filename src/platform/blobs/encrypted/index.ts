/**
 * Encrypts whatever goes into another store. A blob lies under its key with `.enc` added, so one from before encryption
 * can be replaced while it is being served, and no row changes. The key is part of the derivation, so a blob that is
 * moved to another's place does not open.
 */
import { Readable } from 'node:stream';
import { Batch } from '../../spool/batch.ts';
import type { Spool } from '../../spool/spool.ts';
import { isAligned, writeWholeBlocks } from '../../spool/write-in-batches.ts';
import {
  BlobDamagedError,
  type BlobInfo,
  BlobMissingError,
  type BlobStore,
  type BlobWriter,
  type ByteRange,
  type Deliver,
  isBlobKey,
  type LocalCopy,
  putBlob,
  readExactly,
  type SizedBlob,
} from '../blob-store.ts';
import {
  CHUNK_BYTES,
  Decryptor,
  Encryptor,
  encryptedSize,
  HEADER_BYTES,
  offsetOf,
  plainSize,
} from './chunks.ts';
import type { DataKeys } from './data-keys.ts';

const SUFFIX = '.enc';
/** No blob has this key. */
const ROW_CONTEXT = 'row';
/** This much may wait for the commit, so that a small blob is written at once. */
const SMALL_BYTES = 128 * 1024;

/** Decrypts one blob's ciphertext as it arrives: the header, and then chunks from `firstChunk` on. */
class Reader {
  readonly #keys: DataKeys;
  readonly #key: string;
  readonly #firstChunk: number;
  #header: Buffer = Buffer.alloc(0);
  #decryptor: Decryptor | undefined;

  constructor(keys: DataKeys, key: string, firstChunk = 0) {
    this.#keys = keys;
    this.#key = key;
    this.#firstChunk = firstChunk;
  }

  /** `isEnd` says that the blob ends with this piece. */
  async read(piece: Buffer, isEnd: boolean): Promise<Buffer[]> {
    const ofHeader = HEADER_BYTES - this.#header.length;
    if (this.#decryptor === undefined) {
      this.#header = Buffer.concat([this.#header, piece.subarray(0, ofHeader)]);
      if (this.#header.length < HEADER_BYTES && !isEnd) return [];
      const key = await this.#keys.keyFor(this.#header, this.#key);
      if (key === undefined) throw new BlobDamagedError(this.#key, 'does not open with any of the keys');
      this.#decryptor = new Decryptor(key, this.#firstChunk);
    }
    try {
      const chunks = this.#decryptor.update(piece.subarray(ofHeader));
      return isEnd ? [...chunks, this.#decryptor.final()] : chunks;
    } catch {
      throw new BlobDamagedError(this.#key);
    }
  }
}

function asPlain({ key, size, modifiedAt }: BlobInfo): BlobInfo {
  return { key: key.slice(0, -SUFFIX.length), size: plainSize(size), modifiedAt };
}

export class EncryptedBlobStore implements BlobStore {
  readonly keys: DataKeys;
  readonly #inner: BlobStore;
  readonly #spool: Spool;
  readonly #trustsPlain: boolean;

  /** `trustsPlain` is for a caller that checks each blob's digest itself. */
  constructor(inner: BlobStore, keys: DataKeys, spool: Spool, { trustsPlain = false } = {}) {
    this.keys = keys;
    this.#inner = inner;
    this.#spool = spool;
    this.#trustsPlain = trustsPlain;
  }

  async create(key: string): Promise<BlobWriter> {
    const encryptor = new Encryptor(await this.keys.newest(), key);
    const writer = await this.#inner.create(key + SUFFIX);
    const sealed = new Batch();
    const writeAll = (): Promise<void> => writer.write(sealed.take(sealed.bytes));
    return {
      async write(chunks) {
        for (const piece of encryptor.update(chunks)) sealed.add(piece);
        // What came in a slab goes on in another, once the caller has given the first one back.
        if (!chunks.some(isAligned) && sealed.bytes > SMALL_BYTES) await writeAll();
      },
      async ready() {
        await writeWholeBlocks(sealed, writer);
        await writer.ready?.();
      },
      async commit() {
        for (const piece of encryptor.final()) sealed.add(piece);
        await writeAll();
        await writer.commit();
      },
      close: () => writer.close(),
    };
  }

  get(key: string): Promise<Readable> {
    return this.#eitherForm(
      () => this.#get(key),
      () => this.#inner.get(key),
    );
  }

  send(blob: SizedBlob, range: ByteRange, deliver: Deliver): Promise<void> {
    return this.#eitherForm(
      () => this.#send(blob, range, deliver),
      () => this.#inner.send(blob, range, deliver),
    );
  }

  async localCopy(blob: SizedBlob): Promise<LocalCopy> {
    const bytes = readExactly(blob, () => this.get(blob.key));
    const copy = await this.#spool.copy(bytes, blob.size, { isNameless: true });
    return { path: copy.path, release: () => copy.discard() };
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    // In the order in which `encryptPlain` cannot slip between them.
    const plain = await this.#inner.stat(key);
    const encrypted = await this.#inner.stat(key + SUFFIX);
    return encrypted ? asPlain(encrypted) : plain;
  }

  async delete(key: string): Promise<void> {
    await this.#inner.delete(key);
    await this.#inner.delete(key + SUFFIX);
  }

  async *list(): AsyncIterable<BlobInfo> {
    for await (const blob of this.#inner.list()) yield blob.key.endsWith(SUFFIX) ? asPlain(blob) : blob;
  }

  async *listPlain(): AsyncGenerator<BlobInfo> {
    for await (const blob of this.#inner.list())
      if (isBlobKey(blob.key) && !blob.key.endsWith(SUFFIX)) yield blob;
  }

  /**
   * Replaces a blob from before encryption, and is safe to kill and to repeat. False if the blob went meanwhile, which
   * may have left its new form behind.
   */
  async encryptPlain(blob: SizedBlob): Promise<boolean> {
    try {
      await putBlob(
        this,
        blob.key,
        readExactly(blob, () => this.#inner.get(blob.key)),
      );
    } catch (error) {
      if (error instanceof BlobMissingError) return false;
      throw error;
    }
    const isStillThere = (await this.#inner.stat(blob.key)) !== undefined;
    await this.#inner.delete(blob.key);
    return isStillThere;
  }

  async seal(bytes: Buffer): Promise<Buffer> {
    const encryptor = new Encryptor(await this.keys.newest(), ROW_CONTEXT);
    return Buffer.concat([...encryptor.update([bytes]), ...encryptor.final()]);
  }

  async unseal(sealed: Buffer): Promise<Buffer> {
    return Buffer.concat(await new Reader(this.keys, ROW_CONTEXT).read(sealed, true));
  }

  async check(): Promise<void> {
    // Scans need room for a copy, on either store.
    this.#spool.checkRoom();
    await this.#inner.check();
  }

  checkRoom(size: number): void {
    this.#inner.checkRoom?.(encryptedSize(size));
  }

  async sweepUnfinished(olderThan: number): Promise<void> {
    await this.#inner.sweepUnfinished?.(olderThan);
  }

  async warning(): Promise<string | undefined> {
    return this.#inner.warning?.();
  }

  close(): void {
    this.#inner.close?.();
  }

  async #eitherForm<Result>(encrypted: () => Promise<Result>, plain: () => Promise<Result>): Promise<Result> {
    const orElse = (next: () => Promise<Result>) => (error: unknown) => {
      if (error instanceof BlobMissingError) return next();
      throw error;
    };
    if (!this.#trustsPlain && !(await this.keys.hasPlainBlobs())) return encrypted();
    // It may be encrypted between the first two tries.
    return encrypted().catch(orElse(plain)).catch(orElse(encrypted));
  }

  async #get(key: string): Promise<Readable> {
    const [source, reader] = [await this.#inner.get(key + SUFFIX), new Reader(this.keys, key)];
    async function* decrypted(): AsyncGenerator<Buffer> {
      for await (const piece of source) yield Buffer.concat(await reader.read(piece, false));
      yield* await reader.read(Buffer.alloc(0), true);
    }
    return Readable.from(decrypted(), { objectMode: false }).on('close', () => source.destroy());
  }

  /** Reads the header, and the chunks that the range touches. */
  async #send({ key, size }: SizedBlob, { start, end }: ByteRange, deliver: Deliver): Promise<void> {
    const stored = { key: key + SUFFIX, size: encryptedSize(size) };
    const [first, last] = [Math.floor(start / CHUNK_BYTES), Math.floor(end / CHUNK_BYTES)];
    const hasFinalChunk = last === Math.floor(size / CHUNK_BYTES);
    const storedEnd = hasFinalChunk ? stored.size : offsetOf(last + 1);
    const reader = new Reader(this.keys, key, first);
    let unread = HEADER_BYTES + storedEnd - offsetOf(first);
    let position = first * CHUNK_BYTES;
    let isWanted = true;
    // One buffer serves every piece, since fresh memory costs more than the copy.
    let joined = Buffer.alloc(0);
    const pass: Deliver = async (piece) => {
      unread -= piece.length;
      const chunks = await reader.read(piece, hasFinalChunk && unread === 0);
      const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
      if (joined.length < length) joined = Buffer.allocUnsafeSlow(length + CHUNK_BYTES);
      const plain = joined.subarray(
        0,
        chunks.reduce((at, chunk) => at + chunk.copy(joined, at), 0),
      );
      const inRange = plain.subarray(Math.max(0, start - position), Math.max(0, end + 1 - position));
      position += plain.length;
      if (inRange.length > 0) isWanted = await deliver(inRange);
      return isWanted;
    };
    if (first > 0) await this.#inner.send(stored, { start: 0, end: HEADER_BYTES - 1 }, pass);
    await this.#inner.send(stored, { start: first > 0 ? offsetOf(first) : 0, end: storedEnd - 1 }, pass);
    if (isWanted && unread !== 0) throw new BlobDamagedError(key, 'has been cut short');
  }
}
