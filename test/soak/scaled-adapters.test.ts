// The adapters' time limits and largest sizes, which take too long for every run.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { putBlob } from '../../src/platform/blobs/blob-store.ts';
import { IDLE_LIMIT_MS } from '../../src/platform/blobs/s3/bucket.ts';
import { openS3BlobStore } from '../../src/platform/blobs/s3/index.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { UnavailableError } from '../../src/platform/failures.ts';
import { LEASE_SECONDS } from '../../src/platform/queue/pg-boss/job-store.ts';
import { log, newBlobStore, newDatabase, newSpool, services } from '../contract/adapters.ts';
import { bytesOf, digestOf, inChunks, keysIn, MIB, newKey } from '../contract/blobs.ts';
import { createBucket } from '../support/services/minio.ts';
import { SLOW_DOWN, startS3Proxy } from '../support/services/s3-proxy.ts';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';

describe.runIf(services).concurrent('waits', () => {
  test('a job that outlasts its lease is not taken over', async ({ onTestFinished }) => {
    const { database, openQueue } = await newDatabase();
    const queues = [await openQueue(), await openQueue()];
    onTestFinished(async () => void (await Promise.all([...queues, database].map((open) => open.close()))));
    const job = { name: 'long', concurrency: 2 };
    const runs = { started: 0, ended: 0 };
    for (const queue of queues) {
      queue.work(job, async () => {
        runs.started++;
        await sleep(2 * LEASE_SECONDS * 1000);
        runs.ended++;
      });
      await queue.startWorking();
    }
    await database.transaction((tx) => queues[0].enqueue(tx, job, {}));
    await expect.poll(() => runs.ended).toBe(1);
    expect(runs.started).toBe(1);
  });

  test('a slow statement is an outage, except in a migration', async ({ onTestFinished }) => {
    const { database } = await newDatabase();
    onTestFinished(() => database.close());
    const dawdle = (tx) => sql`select pg_sleep(35)`.execute(tx.query);
    await Promise.all([
      expect(database.transaction(dawdle)).rejects.toThrow(UnavailableError),
      database.transaction((tx) => tx.lock('migrations').then(() => dawdle(tx))),
    ]);
  });

  test('a silent database is an outage, and its connection is replaced', async ({ onTestFinished }) => {
    const proxy = await startTcpProxy(services.postgresAdminUrl);
    const database = await openPostgres({ url: proxy.url, log });
    onTestFinished(() => database.close().then(proxy.dispose));
    const ask = () => database.transaction((tx) => sql`select 1 as one`.execute(tx.query));
    proxy.silence();
    await expect(ask()).rejects.toThrow(UnavailableError);
    expect((await ask()).rows).toEqual([{ one: 1 }]);
    proxy.cutAll();
    proxy.stall();
    await expect(ask()).rejects.toThrow(UnavailableError);
    await expect(ask()).rejects.toThrow(UnavailableError);
  });

  test('a silent store is an outage', async ({ onTestFinished }) => {
    const proxy = await startTcpProxy(services.s3.endpoint);
    onTestFinished(proxy.dispose);
    const store = openS3BlobStore(
      {
        ...services.s3,
        endpoint: proxy.url,
        bucket: await createBucket(services.s3),
      },
      newSpool(),
    );
    const key = newKey();
    await putBlob(store, key, inChunks(bytesOf(40 * MIB)));
    const midway = await store.get(key);
    proxy.silence();
    proxy.stall();
    const calls = [
      digestOf(midway),
      store.get(key),
      putBlob(store, newKey(), inChunks(bytesOf(MIB))),
      store.check(),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(UnavailableError)));
  });

  test('a store that stays busy is an outage', async ({ onTestFinished }) => {
    const proxy = await startS3Proxy(services.s3.endpoint);
    onTestFinished(proxy.dispose);
    proxy.faultFor = () => SLOW_DOWN;
    const store = openS3BlobStore({ ...services.s3, endpoint: proxy.endpoint, bucket: 'busy' }, newSpool());
    await expect(putBlob(store, newKey(), inChunks(bytesOf(MIB)))).rejects.toThrow(UnavailableError);
  });

  test('a sender or reader may pause for longer than the store may', async () => {
    const [store, key, bytes] = [await newBlobStore(), newKey(), bytesOf(40 * MIB)];
    await putBlob(store, key, inChunks(bytes));
    const reader = await store.get(key);
    async function* source() {
      yield bytes.subarray(0, 9 * MIB);
      await sleep(3 * IDLE_LIMIT_MS + 5000);
      yield bytes.subarray(9 * MIB);
    }
    await putBlob(store, newKey(), source());
    expect(await digestOf(reader)).toBe(await digestOf([bytes]));
    expect(await keysIn(store)).toHaveLength(2);
  });
});

test('a blob of 5 GiB streams in and out', async () => {
  const [store, key, block, sent] = [await newBlobStore(), newKey(), bytesOf(MIB), createHash('sha256')];
  async function* source() {
    for (let n = 0; n < 5 * 1024; n++) {
      const chunk = Buffer.from(block);
      chunk.writeUInt32BE(n);
      sent.update(chunk);
      yield chunk;
    }
  }
  await putBlob(store, key, source());
  expect(await digestOf(await store.get(key))).toBe(sent.digest('hex'));
  await store.delete(key);
});
