import { CreateMultipartUploadCommand, UploadPartCommand } from '@aws-sdk/client-s3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { putBlob } from '../../src/platform/blobs/blob-store.ts';
import { openS3BlobStore } from '../../src/platform/blobs/s3/index.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { errorMessage, UnavailableError } from '../../src/platform/failures.ts';
import { newSpool, services } from '../contract/adapters.ts';
import { bytesOf, digestOf, inChunks, keysIn, MIB, newKey } from '../contract/blobs.ts';
import { freePort } from '../support/services/free-port.ts';
import { createBucket, listUnfinishedUploads, withS3 } from '../support/services/minio.ts';
import { SLOW_DOWN, startS3Proxy } from '../support/services/s3-proxy.ts';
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

  test('lets other writes go on while many wait for the store', async () => {
    const proxy = await front(startS3Proxy);
    const { store, key } = await open({ endpoint: proxy.endpoint });
    const stalled = [];
    proxy.faultFor = (operation, request) =>
      operation === 'CreateMultipartUpload' && stalled.push(request) ? 'stall' : undefined;
    const bytes = bytesOf(10 * MIB);
    const waiting = Promise.allSettled(
      Array.from({ length: 16 }, () => putBlob(store, newKey(), inChunks(bytes))),
    );
    await expect.poll(() => new Set(stalled.map(({ url }) => url)).size).toBe(16);

    await putBlob(store, key, inChunks(bytesOf(2 * MIB)));
    expect(await keysIn(store)).toEqual([key]);
    proxy.faultFor = () => ({ status: 403, code: 'AccessDenied' });
    for (const { socket } of stalled) socket.destroy();
    await waiting;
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
    const proxy = await front(startS3Proxy);
    const { store } = await open({ endpoint: proxy.endpoint });
    for (const bytes of [bytesOf(100), bytesOf(9 * MIB)]) {
      const key = newKey();
      let owed = 2;
      proxy.faultFor = (_, { method }) => (method === 'PUT' && owed-- > 0 ? SLOW_DOWN : undefined);
      await putBlob(store, key, inChunks(bytes));
      expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
      await store.delete(key);
    }
    expect(proxy.checksumsRefused).toBe(0);
  });

  test('sends Content-MD5 from the moment that Object Lock demands it', async () => {
    const proxy = await front(startS3Proxy);
    const { store } = await open({ endpoint: proxy.endpoint });
    const message =
      'Content-MD5 OR x-amz-checksum- HTTP header is required for Put Object requests with Object Lock parameters';
    let refusals = 0;
    proxy.faultFor = (_, { method, headers }) => {
      if (method !== 'PUT' || headers['content-md5']) return undefined;
      refusals++;
      return { status: 400, code: 'InvalidRequest', message };
    };
    for (const size of [100, 0, 17 * MIB]) {
      const [key, bytes] = [newKey(), bytesOf(size)];
      await putBlob(store, key, inChunks(bytes));
      expect(await digestOf(await store.get(key))).toBe(await digestOf([bytes]));
    }
    expect(refusals).toBe(1);
  });

  test('does not take a multipart upload that has vanished for a finished one', async () => {
    const proxy = await front(startS3Proxy);
    const { store, key } = await open({ endpoint: proxy.endpoint });
    proxy.faultFor = (operation) =>
      operation === 'CompleteMultipartUpload' ? { status: 404, code: 'NoSuchUpload' } : undefined;
    await expect(putBlob(store, key, inChunks(bytesOf(9 * MIB)))).rejects.toThrow(UnavailableError);
  });

  test('stops the source and leaves no parts when writes keep failing', async () => {
    const proxy = await front(startS3Proxy);
    const { store, key, unfinished } = await open({ endpoint: proxy.endpoint });
    proxy.faultFor = (operation) =>
      operation === 'UploadPart' ? { status: 507, code: 'StorageFull' } : undefined;
    const source = inChunks(bytesOf(40 * MIB));
    expect(await putBlob(store, key, source).catch(errorMessage)).toMatch(/StorageFull/);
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
      const chunks = [];
      const take = async (chunk) => {
        if (chunks.push(chunk) % 100 === 1) proxy.cutAll();
        return true;
      };
      if (range) await store.send({ key, size: bytes.length }, range, take);
      else {
        const reader = await store.get(key);
        proxy.cutAll();
        for await (const chunk of reader) await take(chunk);
      }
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
      const error = await call().catch((failure) => failure);
      expect(error).toMatchObject({ name: 'UnavailableError', message: 'The S3 store is unavailable.' });
      expect(errorMessage(error)).toContain(cause);
    }
  });
});
