import { expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { openRequest } from '../support/slow-request.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { DAY, MINUTE, numberedText, SECOND, sha256 } from '../support/values.ts';

const stowage = useStowage({ movableClock: true });
const FIVE_BYTES = { 'content-type': 'text/plain', 'content-length': 5 };

test('a session without bytes lapses with its URL', async () => {
  const api = stowage.first;
  const { uploadId, uploadUrl } = await api.session();
  await stowage.advanceClock(4 * MINUTE);
  expect(await api.status(uploadId)).toBe('PENDING');
  await stowage.advanceClock(MINUTE);

  for (const _ of ['before', 'and after the row says so']) {
    const put = await api.put(uploadUrl, 'hello', 'text/plain', { origin: 'http://localhost:3000' });
    expectError(put, 410, 'EXPIRED');
    expect(put.headers.get('access-control-allow-origin')).toBe('http://localhost:3000');
    expectError(await api.complete(uploadId), 410, 'EXPIRED');
    expectError(await api.delete(`/uploads/session/${uploadId}`), 409, 'INVALID_STATE', 'FAILED');
    const { session } = (await api.get(`/uploads/session/${uploadId}`)).body;
    expect(session).toMatchObject({ status: 'FAILED', failureReason: expect.stringMatching(/^expired: /) });
  }
});

test('stored bytes can be completed for an hour, and then go without anyone asking', async () => {
  const api = stowage.first;
  const [inTime, late] = [await api.session(), await api.session()];
  for (const { uploadUrl } of [inTime, late]) await api.put(uploadUrl);
  await stowage.advanceClock(58 * MINUTE);
  expectError(await api.put(inTime.uploadUrl), 410, 'EXPIRED');
  expect((await api.complete(inTime.uploadId)).status).toBe(202);
  expect((await api.settled(inTime.uploadId)).session.status).toBe('COMPLETED');

  await stowage.advanceClock(2 * MINUTE);
  await expect.poll(() => stowage.blobs()).toHaveLength(1);
  expectError(await api.complete(late.uploadId), 410, 'EXPIRED');
  expect((await api.settled(late.uploadId)).session.failureReason).toMatch(/^expired: /);
});

test.each(['ends', 'is cut'])(
  'a PUT that starts before expiry holds the session until it %s',
  async (ending) => {
    const api = stowage.first;
    const { uploadId, uploadUrl } = await api.session();
    await stowage.advanceClock(280 * SECOND);
    const put = openRequest('PUT', uploadUrl, FIVE_BYTES);
    await put.write('he');
    await expect.poll(() => api.status(uploadId)).toBe('UPLOADING');
    await stowage.advanceClock(30 * SECOND);
    expect(await api.status(uploadId)).toBe('UPLOADING');
    expectError(await api.put(uploadUrl), 410, 'EXPIRED');

    if (ending === 'is cut') put.cut();
    else expect([(await put.end('llo')).status, (await api.complete(uploadId)).status]).toEqual([200, 202]);
    expect((await api.settled(uploadId, 20_000)).session.status).toBe(
      ending === 'ends' ? 'COMPLETED' : 'FAILED',
    );
  },
);

test('a clock set forward ends the lease of a dead process, and no upload that is under way', async () => {
  const api = stowage.first;
  const [dead, alive] = [await api.session(), await api.session()];
  const start = async ({ uploadId, uploadUrl }) => {
    const put = openRequest('PUT', uploadUrl, FIVE_BYTES);
    await put.write('he');
    await expect.poll(() => api.status(uploadId)).toBe('UPLOADING');
    return put;
  };
  const cut = expect((await start(dead)).reply).rejects.toThrow();
  await stowage.kill();
  await cut;
  await stowage.start();
  const put = await start(alive);

  await stowage.advanceClock(2 * 60 * MINUTE);
  expect(await api.status(alive.uploadId)).toBe('UPLOADING');
  expect((await api.settled(dead.uploadId)).session.failureReason).toMatch(/^expired: /);
  expect([(await put.end('llo')).status, (await api.complete(alive.uploadId)).status]).toEqual([200, 202]);
  expect((await api.settled(alive.uploadId)).session.status).toBe('COMPLETED');
});

test("a download URL lapses, while the session's own is fresh on each read and lasts an hour", async () => {
  const api = stowage.first;
  const { session, file } = await api.upload();
  expect((Date.parse(file.urlExpiresAt) - stowage.now()) / MINUTE).toBeCloseTo(60, 0);
  const { access } = (await api.get(`/files/${file.fileId}/access?expiresIn=60`)).body;
  await stowage.advanceClock(MINUTE);
  expectError(await send(access.url), 410, 'EXPIRED');
  expect((await send(file.url)).status).toBe(200);
  await stowage.advanceClock(59 * MINUTE);
  expectError(await send(file.url), 410, 'EXPIRED');
  expect((await send((await api.settled(session.id)).file.url)).status).toBe(200);
});

test('ended sessions are forgotten after 90 days, and their files stay', async () => {
  const api = stowage.first;
  const { session, file } = await api.upload();
  await stowage.advanceClock(91 * DAY);
  await expect.poll(async () => (await api.get(`/uploads/session/${session.id}`)).status).toBe(404);
  expect((await api.get(`/files/${file.fileId}`)).status).toBe(200);
});

test('timeouts are on silence: a trickle outlasts them and the URL, and a stall does not', async () => {
  const brief = await startStowage({
    env: { STOWAGE_IDLE_TIMEOUT_SECONDS: '4', STOWAGE_UPLOAD_TTL_SECONDS: '5' },
  });
  const api = brief.first;
  const content = numberedText(30_000);
  const [slow, stalled] = await Promise.all([
    api.session({ size: content.length, sha256: sha256(content) }),
    api.session(),
  ]);
  expect(slow.expiresIn).toBe(5);
  const stalledPut = openRequest('PUT', stalled.uploadUrl, FIVE_BYTES);
  await stalledPut.write('he');

  const slowPut = openRequest('PUT', slow.uploadUrl, { ...FIVE_BYTES, 'content-length': content.length });
  for (let sent = 0; sent < content.length; sent += 1000) {
    await slowPut.write(content.subarray(sent, sent + 1000));
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  expect((await slowPut.end()).status).toBe(200);
  expect((await api.complete(slow.uploadId)).status).toBe(202);
  expect((await send((await api.settled(slow.uploadId)).file.url)).bytes.equals(content)).toBe(true);
  await expect(stalledPut.reply).rejects.toThrow();
  expect((await api.settled(stalled.uploadId)).session.failureReason).toMatch(/^expired: /);
});
