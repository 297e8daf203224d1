import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { storedJobs } from '../support/jobs.ts';
import { CLAMD_ONLY_MARKER, startClamd } from '../support/services/clamd.ts';
import { startMinio } from '../support/services/minio.ts';
import { startPostgres } from '../support/services/postgres.ts';
import { openRequest } from '../support/slow-request.ts';
import { stackSettings } from '../support/stack.ts';
import { Stowage } from '../support/stowage.ts';
import { expectServed } from './processes.ts';

const servers = {};
const stowage = new Stowage({
  env: () =>
    stackSettings({
      postgresAdminUrl: servers.database.adminUrl,
      s3: servers.storage,
      clamd: servers.clamav.address,
    }),
});

beforeAll(async () => {
  const starters = Object.entries({ database: startPostgres, storage: startMinio, clamav: startClamd });
  await Promise.all(starters.map(async ([name, start]) => Object.assign(servers, { [name]: await start() })));
  await stowage.start();
});
afterEach(async () => {
  await Promise.all(Object.values(servers).map((server) => server.start()));
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
});
afterAll(() => Promise.all([stowage, ...Object.values(servers)].map((server) => server.dispose())));

const readiness = () => send(`${stowage.url}/readyz`);

async function takeDown(name) {
  await servers[name].stop();
  const reply = await readiness();
  expectUnavailable(reply);
  expect(reply.body.checks[name]).toBe('down');
  expect((await send(`${stowage.url}/healthz`)).status).toBe(200);
}

async function bringBack(name) {
  await servers[name].start();
  await expect.poll(async () => (await readiness()).status).toBe(200);
}

function expectUnavailable(reply) {
  expectError(reply, 503, 'UNAVAILABLE');
  expect(Number(reply.headers.get('retry-after'))).toBeGreaterThan(0);
}

async function stored(content = 'hello') {
  const session = await stowage.first.session({ size: content.length });
  expect((await stowage.first.put(session.uploadUrl, content)).status).toBe(200);
  return session;
}

/** Waits until the outage has put a job back, which must not count against the file. */
async function expectWaiting({ uploadId, fileId }) {
  const states = async () => (await storedJobs(stowage.env.STOWAGE_DATABASE_URL)).map(({ state }) => state);
  await expect.poll(states, { interval: 250 }).toContain('retry');
  expect(await stowage.sql('select id from upload_sessions where scan_errors > 0')).toEqual([]);
  const { body } = await stowage.first.get(`/uploads/session/${uploadId}`);
  expect([body.session.status, body.file]).toEqual(['PROCESSING', undefined]);
  for (const path of ['', '/access'])
    expectError(await stowage.first.get(`/files/${fileId}${path}`), 404, 'NOT_FOUND');
}

test('without PostgreSQL callers get 503, and everything carries on when it is back', async () => {
  const client = stowage.first;
  const { file } = await client.upload();
  const [ready, midway, owed] = [await stored(), await client.session(), await stored()];
  const put = openRequest('PUT', midway.uploadUrl, { 'content-type': 'text/plain', 'content-length': 5 });
  put.write('he');
  await expect.poll(() => client.status(midway.uploadId)).toBe('UPLOADING');
  await servers.clamav.stop();
  expect((await client.complete(owed.uploadId)).status).toBe(202);

  await takeDown('database');
  await servers.clamav.start();
  expect((await put.end('llo')).status).toBe(503);
  expectUnavailable(await client.get('/public/whoami'));
  expectUnavailable(await client.createSession());
  expectUnavailable(await client.put(midway.uploadUrl));
  expectUnavailable(await client.complete(ready.uploadId));
  expectUnavailable(await client.direct([['a.txt', 'hello']]));
  expectUnavailable(await send(file.url));

  await bringBack('database');
  await expectServed(file.url, 'hello');
  expect((await client.put(midway.uploadUrl)).status).toBe(200);
  for (const { uploadId } of [ready, midway]) expect((await client.complete(uploadId)).status).toBe(202);
  for (const { uploadId } of [ready, midway, owed])
    await expectServed((await client.settled(uploadId)).file.url, 'hello');
  expect(await stowage.blobs()).toHaveLength(4);
});

test('without S3 uploads and downloads get 503, and stored files wait', async () => {
  const client = stowage.first;
  const [{ file }, { file: unwanted }] = [await client.upload(), await client.upload()];
  // Too large to be scanned from memory, so its scan needs the store.
  const content = 'hello\n'.repeat(50_000);
  const [waiting, empty] = [await stored(content), await client.session()];
  const blobs = await stowage.blobs();

  await takeDown('storage');
  expectUnavailable(await client.put(empty.uploadUrl));
  expectUnavailable(await client.direct([['a.txt', 'hello']]));
  expectUnavailable(await send(file.url));
  expect((await client.delete(`/files/${unwanted.fileId}`)).status).toBe(200);
  expect((await client.complete(waiting.uploadId)).status).toBe(202);
  await expectWaiting(waiting);

  await bringBack('storage');
  await expectServed(file.url, 'hello');
  await expectServed((await client.settled(waiting.uploadId)).file.url, content);
  await expect.poll(() => stowage.blobs()).toHaveLength(blobs.length - 1);
  expect((await client.put(empty.uploadUrl)).status).toBe(200);
});

test('without clamd files wait unserved, and are scanned when it is back', async () => {
  const client = stowage.first;
  const { file } = await client.upload();
  await takeDown('clamav');
  const [clean, infected] = [await stored(), await stored(CLAMD_ONLY_MARKER)];
  for (const { uploadId } of [clean, infected]) expect((await client.complete(uploadId)).status).toBe(202);
  await Promise.all([clean, infected].map(expectWaiting));
  await expectServed(file.url, 'hello');

  await bringBack('clamav');
  await expectServed((await client.settled(clean.uploadId)).file.url, 'hello');
  expect((await client.get(`/files/${clean.fileId}`)).body.file.scannedBy).toContain('clamav');
  expect((await client.settled(infected.uploadId)).session.failureReason).toMatch(/^malware: /);
});
