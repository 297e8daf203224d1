import { beforeAll, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const holdBlobs = () =>
  stowage.sql(`insert into blob_holds values ('backup', ${stowage.now() + 15 * MINUTE})`);
const releaseBlobs = () => stowage.sql('delete from blob_holds');

test('set back, it keeps no caller behind a rate limit for longer than its window', async () => {
  const api = await stowage.workspace({ limits: { 'sessions-per-minute': 1, 'reads-per-minute': 1 } });
  const calls = [() => api.createSession(), () => api.get('/public/whoami')];
  for (const call of calls) expect((await call()).status).toBeLessThan(300);
  await stowage.advanceClock(-HOUR);
  for (const call of calls) {
    await expect.poll(async () => Number((await call()).headers.get('retry-after'))).toBeLessThanOrEqual(60);
    expectError(await call(), 429, 'RATE_LIMITED');
  }
  await stowage.advanceClock(MINUTE);
  for (const call of calls) expect((await call()).status).toBeLessThan(300);
});

test('set back, it strands no webhook that awaits a retry', async () => {
  const endpoint = await addEndpoint(owner, { events: ['file.uploaded'] }, 503);
  await owner.client.upload();
  await endpoint.attempted();
  endpoint.receiver.respond = 200;
  await stowage.advanceClock(-HOUR);
  expect((await endpoint.attempted(2)).delivery.status).toBe('delivered');
});

test('set back, it strands no blob that is to be removed', async () => {
  const before = await stowage.blobs();
  const { file } = await stowage.first.upload();
  await holdBlobs();
  await stowage.first.delete(`/files/${file.fileId}`);
  await stowage.advanceClock(-HOUR);
  await releaseBlobs();
  await stowage.advanceClock(15 * SECOND);
  await expect.poll(() => stowage.blobs()).toEqual(before);
});

test('set forward, it does not end the hold that a backup has on blobs', async () => {
  const { file } = await stowage.first.upload();
  const before = await stowage.blobs();
  await holdBlobs();
  await stowage.first.delete(`/files/${file.fileId}`);
  // Each move makes every schedule due, and the one that forgets rate limits shows when they have run.
  for (const _ of [1, 2]) {
    await stowage.sql(`insert into rate_hits (id, bucket, expires_at) values ('marker', '', 0)`);
    await stowage.advanceClock(DAY);
    await expect.poll(() => stowage.sql('select id from rate_hits')).toEqual([]);
  }
  expect(await stowage.blobs()).toEqual(before);

  await releaseBlobs();
  await stowage.advanceClock(MINUTE);
  await expect.poll(() => stowage.blobs()).toHaveLength(before.length - 1);
});
