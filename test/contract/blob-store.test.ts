import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import {
  BlobDamagedError,
  BlobMissingError,
  type BlobStore,
  draftBlob,
  putBlob,
} from '../../src/platform/blobs/blob-store.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { Spool } from '../../src/platform/spool/spool.ts';
import { newBlobStore, newFolder, services } from './adapters.ts';
import { bytesOf, digestOf, inChunks, keysIn, MIB, newKey } from './blobs.ts';

// The acceptance tests put encryption round S3.
describe.each(services ? ['plain'] : ['plain', 'encrypted'])('%s', (kind) => {
  let store: BlobStore;
  let spoolFolder: string;

  beforeEach(async () => {
    spoolFolder = newFolder();
    store = await newBlobStore(new Spool(spoolFolder, 0), kind === 'encrypted');
    await store.check();
  });
  afterEach(() => {
    store.close?.();
    expect(readdirSync(spoolFolder), 'temporary files left behind').toEqual([]);
  });

  async function put(bytes) {
    const key = newKey();
    await putBlob(store, key, inChunks(bytes));
    return key;
  }

  test.each([0, 1, 8 * MIB, 8 * MIB + 1, 24 * MIB])(
    'a stream of %i bytes reads back the same',
    async (size) => {
      const bytes = bytesOf(size);
      const key = await put(bytes);
      expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
      const info = await store.stat(key);
      expect(info).toMatchObject({ key, size });
      expect(Math.abs(info.modifiedAt - Date.now())).toBeLessThan(HOUR);
    },
  );

  test.each([1000, 20 * MIB])('a draft of %i bytes exists only once it is committed', async (size) => {
    const bytes = bytesOf(size);
    const [kept, dropped] = await Promise.all([0, 1].map(() => draftBlob(store, newKey(), inChunks(bytes))));
    expect(await keysIn(store)).toEqual([]);
    await kept.writer.commit();
    for (const { writer } of [kept, dropped]) await writer.close();
    expect(await keysIn(store)).toEqual([kept.key]);
    expect(await digestOf(await store.get(kept.key))).toBe(await digestOf([bytes]));
  });

  test('sending gives a range in pieces, and stops when asked to', async () => {
    const bytes = bytesOf(5 * MIB);
    const blob = { key: await put(bytes), size: bytes.length };
    const sent = async (wantsMore: boolean) => {
      const pieces: Buffer[] = [];
      await store.send(blob, { start: 7, end: 4 * MIB }, async (piece) => {
        pieces.push(Buffer.from(piece));
        return wantsMore;
      });
      return pieces;
    };
    expect(Buffer.concat(await sent(true)).equals(bytes.subarray(7, 4 * MIB + 1))).toBe(true);
    expect(await sent(false)).toHaveLength(1);
  });

  test('a local copy holds the blob, and is refused for one of another size or none', async () => {
    const bytes = bytesOf(3 * MIB + 1);
    const [key, size] = [await put(bytes), bytes.length];
    const copy = await store.localCopy({ key, size });
    expect(readFileSync(copy.path).equals(bytes)).toBe(true);
    await copy.release();
    expect(await store.stat(key)).toMatchObject({ size });
    for (const wrong of [size - 1, size + 1])
      await expect(store.localCopy({ key, size: wrong })).rejects.toThrow(BlobDamagedError);
    await expect(store.localCopy({ key: newKey(), size })).rejects.toThrow(BlobMissingError);
  });

  test('a range includes both its ends', async () => {
    const bytes = bytesOf(200_000);
    const key = await put(bytes);
    const offset = fc.nat(bytes.length - 1);
    const property = fc.asyncProperty(offset, offset, async (a, b) => {
      const [start, end] = [Math.min(a, b), Math.max(a, b)];
      const pieces: Buffer[] = [];
      await store.send(
        { key, size: bytes.length },
        { start, end },
        async (piece) => pieces.push(Buffer.from(piece)) > 0,
      );
      expect(Buffer.concat(pieces).equals(bytes.subarray(start, end + 1))).toBe(true);
    });
    const ends = [0, 16_383, 16_384, 199_999];
    const examples = ends.flatMap((a) => ends.map((b) => [a, b]));
    await fc.assert(property, { seed: 1, numRuns: 25, examples });
  });

  test.each([0, 1000, 20 * MIB])('a source that throws after %i bytes leaves nothing', async (size) => {
    const [key, failure] = [newKey(), new Error('the sender went away')];
    async function* source() {
      yield* inChunks(bytesOf(size));
      expect(await store.stat(key)).toBeUndefined();
      throw failure;
    }
    await expect(putBlob(store, key, source())).rejects.toBe(failure);
    expect(await store.stat(key)).toBeUndefined();
    expect(await keysIn(store)).toEqual([]);
  });

  test('a deleted blob is missing, and can be deleted again', async () => {
    const [gone, kept] = [await put(bytesOf(10)), await put(bytesOf(10))];
    await store.delete(gone);
    await store.delete(gone);
    await expect(store.get(gone)).rejects.toThrow(BlobMissingError);
    await expect(store.send({ key: gone, size: 10 }, { start: 0, end: 1 }, async () => true)).rejects.toThrow(
      BlobMissingError,
    );
    expect(await store.stat(gone)).toBeUndefined();
    expect(await keysIn(store)).toEqual([kept]);
  });

  test('a store that is set up plainly gives no warning, and looking leaves nothing', async () => {
    expect(await store.warning?.()).toBeUndefined();
    expect(await keysIn(store)).toEqual([]);
  });

  test('paused readers hold up nobody, and can be destroyed', async () => {
    const bytes = bytesOf(MIB);
    const key = await put(bytes);
    const readers = await Promise.all(Array.from({ length: 60 }, () => store.get(key)));
    expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
    expect(await digestOf(readers[0])).toBe(await digestOf([bytes]));
    for (const reader of readers) reader.destroy();
  });

  test('the sweep spares finished blobs, and a write that is newer than its limit', async () => {
    const [finished, writing, bytes] = [await put(bytesOf(10)), newKey(), bytesOf(9 * MIB)];
    async function* source() {
      yield* inChunks(bytes);
      await store.sweepUnfinished?.(Date.now() - HOUR);
    }
    await putBlob(store, writing, source());
    await store.sweepUnfinished?.(Date.now() + HOUR);
    expect(await keysIn(store)).toEqual([finished, writing].sort());
  });
});
