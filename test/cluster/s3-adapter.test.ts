import { CreateMultipartUploadCommand, UploadPartCommand } from '@aws-sdk/client-s3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { putBlob } from '../../src/platform/blobs/blob-store.ts';
import { openS3BlobStore } from '../../src/platform/blobs/s3/index.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { UnavailableError } from '../../src/platform/failures.ts';
import { newSpool, services } from '../contract/adapters.ts';
import { bytesOf, digestOf, inChunks, keysIn, MIB, newKey } from '../contract/blobs.ts';
import { freePort } from '../support/services/free-port.ts';
import { createBucket, listUnfinishedUploads, withS3 } from '../support/services/minio.ts';
import { startStrictS3 } from '../support/services/strict-s3.ts';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';

async function open(overrides = {}) {
  const bucket = await createBucket(services.s3);
  const store = openS3BlobStore({ ...services.s3, bucket, ...overrides }, newSpool());
  onTestFinished(() => store.close());
  return { store, bucket, key: newKey(), unfinished: () => listUnfinishedUploads(services.s3, bucket) };
}

async function front(start) {
  const proxy = await start(services.s3.endpoint);
  onTestFinished(proxy.dispose);
  return proxy;
}

describe('the S3 store', () => {
  test('aborts a multipart upload whose source throws', async () => {
    const { store, key, unfinished } = await open();
    async function* source() {
      yield* inChunks(bytesOf(17 * MIB));
      expect(await unfinished()).toEqual([key]);
      throw new Error('cut');
    }
    await expect(putBlob(store, key, source())).rejects.toThrow(/^cut$/);
    expect(await unfinished()).toEqual([]);
  });

  test('sweeps the multipart upload of a process that died, once it is old', async () => {
    const { store, bucket, key, unfinished } = await open();
    await withS3(services.s3, async (s3) => {
      const object = { Bucket: bucket, Key: key };
      const { UploadId } = await s3.send(new CreateMultipartUploadCommand(object));
      await s3.send(new UploadPartCommand({ ...object, UploadId, PartNumber: 1, Body: bytesOf(100) }));
    });
    await store.sweepUnfinished(Date.now() - HOUR);
    expect(await unfinished()).toEqual([key]);
    await store.sweepUnfinished(Date.now() + HOUR);
    expect(await unfinished()).toEqual([]);
  });

  test('sends no checksum header, and repeats a write that was told to slow down', async () => {
    const strict = await front(startStrictS3);
    const { store } = await open({ endpoint: strict.endpoint });
    for (const bytes of [bytesOf(100), bytesOf(9 * MIB)]) {
      const key = newKey();
      strict.failNextWrites(2);
      await putBlob(store, key, inChunks(bytes));
      expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
      await store.delete(key);
    }
    expect(strict.refused()).toBe(0);
  });

  test('stops the source and leaves no parts when writes keep failing', async () => {
    const strict = await front(startStrictS3);
    const { store, key, unfinished } = await open({ endpoint: strict.endpoint });
    strict.failNextWrites(Number.POSITIVE_INFINITY);
    const source = inChunks(bytesOf(40 * MIB));
    await expect(putBlob(store, key, source)).rejects.toThrow(/SlowDown/);
    expect((await source.next()).done).toBe(true);
    expect(await unfinished()).toEqual([]);
  });

  test('closes the socket of a reader that goes away, and reports a store that does', async () => {
    const proxy = await front(startTcpProxy);
    const { store, key } = await open({ endpoint: proxy.url });
    await putBlob(store, key, inChunks(bytesOf(40 * MIB)));
    const readers = await Promise.all(Array.from({ length: 5 }, () => store.get(key)));
    expect(proxy.connections()).toBe(5);
    for (const reader of readers.slice(1)) reader.destroy();
    await expect.poll(proxy.connections).toBe(1);
    await proxy.dispose();
    await expect(digestOf(readers[0])).rejects.toThrow(UnavailableError);
  });

  test.each([undefined, { start: 7, end: 39 * MIB }])(
    'carries on with a cut download of %o',
    async (range) => {
      const proxy = await front(startTcpProxy);
      const { store, key } = await open({ endpoint: proxy.url });
      const bytes = bytesOf(40 * MIB);
      await putBlob(store, key, inChunks(bytes));
      const reader = await store.get(key, range);
      proxy.cutAll();
      const chunks = [];
      for await (const chunk of reader) if (chunks.push(chunk) % 100 === 0) proxy.cutAll();
      expect(await digestOf(chunks)).toBe(
        await digestOf([bytes.subarray(range?.start, range && range.end + 1)]),
      );
    },
  );

  test.each([
    ['ECONNREFUSED', async () => ({ endpoint: `http://127.0.0.1:${await freePort()}` })],
    ['NoSuchBucket', async () => ({ bucket: 'no-such-bucket' })],
    ['403', async () => ({ credentials: { ...services.s3.credentials, secretAccessKey: 'wrong' } })],
  ])('reports %s as an outage, never as a missing blob', async (cause, overrides) => {
    const { store, key } = await open(await overrides());
    const calls = [
      () => putBlob(store, key, inChunks(bytesOf(10))),
      () => store.get(key),
      () => store.stat(key),
      () => store.delete(key),
      () => keysIn(store),
      () => store.check(),
    ];
    for (const call of calls) {
      await expect(call()).rejects.toMatchObject({
        name: 'UnavailableError',
        message: expect.stringContaining(cause),
      });
    }
  });
});
