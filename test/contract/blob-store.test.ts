import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { BlobMissingError, type BlobStore } from '../../src/platform/blobs/blob-store.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { Spool } from '../../src/platform/spool/spool.ts';
import { newBlobStore, newFolder } from './adapters.ts';
import { bytesOf, digestOf, inChunks, keysIn, MIB, newKey } from './blobs.ts';

let store: BlobStore;

beforeEach(async () => {
  store = await newBlobStore();
  await store.check();
});
afterEach(() => store.close?.());

async function put(bytes) {
  const key = newKey();
  await store.put(key, inChunks(bytes));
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

test.each([0, 1000, 33 * MIB])('a file of %i bytes reads back the same', async (size) => {
  const [key, bytes] = [newKey(), bytesOf(size)];
  const file = await new Spool(newFolder(), 0).write(Readable.from([bytes]), { durable: true });
  await store.putFile(key, file);
  await file.discard();
  expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
});

test('a range includes both its ends', async () => {
  const bytes = bytesOf(200_000);
  const key = await put(bytes);
  const offset = fc.nat(bytes.length - 1);
  const property = fc.asyncProperty(offset, offset, async (a, b) => {
    const [start, end] = [Math.min(a, b), Math.max(a, b)];
    const read = await buffer(await store.get(key, { start, end }));
    expect(read.equals(bytes.subarray(start, end + 1))).toBe(true);
  });
  const examples = [0, 199_999].flatMap((a) => [0, 199_999].map((b) => [a, b]));
  await fc.assert(property, { seed: 1, numRuns: 25, examples });
});

test.each([0, 1000, 20 * MIB])('a source that throws after %i bytes leaves nothing', async (size) => {
  const [key, failure] = [newKey(), new Error('the sender went away')];
  async function* source() {
    yield* inChunks(bytesOf(size));
    expect(await store.stat(key)).toBeUndefined();
    throw failure;
  }
  await expect(store.put(key, source())).rejects.toBe(failure);
  expect(await store.stat(key)).toBeUndefined();
  expect(await keysIn(store)).toEqual([]);
});

test('a deleted blob is missing, and can be deleted again', async () => {
  const [gone, kept] = [await put(bytesOf(10)), await put(bytesOf(10))];
  await store.delete(gone);
  await store.delete(gone);
  await expect(store.get(gone)).rejects.toThrow(BlobMissingError);
  await expect(store.get(gone, { start: 0, end: 1 })).rejects.toThrow(BlobMissingError);
  expect(await store.stat(gone)).toBeUndefined();
  expect(await keysIn(store)).toEqual([kept]);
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
  await store.put(writing, source());
  await store.sweepUnfinished?.(Date.now() + HOUR);
  expect(await keysIn(store)).toEqual([finished, writing].sort());
});
