import { beforeAll, describe, expect, test } from 'vitest';
import { monthStart } from '../../src/features/usage/months.ts';
import { type Client, type Content, expectError } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { HOUR, MINUTE, SECOND, statusCounts, times } from '../support/values.ts';

const stowage = useStowage({ movableClock: true });
const threeFiles = Array<[string, Content]>(3).fill(['a.txt', 'hello']);
const cancel = (api: Client, uploadId: string) => api.delete(`/uploads/session/${uploadId}`);
const advanceToNextMonth = (offset: number) =>
  stowage.advanceClock(monthStart(stowage.now(), 1) + offset - stowage.now());

// So that no test meets the end of a month by chance.
beforeAll(() => advanceToNextMonth(HOUR));

describe.each([
  { plan: 'free', rate: 10, pending: 20, monthly: 500 },
  { plan: 'starter', rate: 30, pending: 50, monthly: 5000 },
  { plan: 'pro', rate: 60, pending: 100, monthly: 50_000 },
])('the $plan plan', ({ plan, rate, pending, monthly }) => {
  test(`admits exactly ${rate} sessions a minute and ${pending} pending, of many at once`, async () => {
    const api = await stowage.workspace({ plan });
    const first = await times(rate + 15, () => api.createSession());
    expect(statusCounts(first)).toEqual({ 201: rate, 429: 15 });
    for (const reply of first.filter(({ status }) => status === 429)) {
      expectError(reply, 429, 'RATE_LIMITED', `${rate} upload sessions a minute`);
      expect(Number(reply.headers.get('retry-after'))).toBeGreaterThan(0);
    }
    expect(
      first.every(({ headers }) => headers.get('ratelimit-policy') === `"sessions";q=${rate};w=60`),
    ).toBe(true);
    expect(
      new Set(
        first.map(({ headers }) => /^"sessions";r=(\d+);t=\d+$/.exec(headers.get('ratelimit') ?? '')?.[1]),
      ).size,
    ).toBe(rate);

    await stowage.advanceClock(MINUTE);
    const second = await times(rate + 5, () => api.createSession());
    expect(statusCounts(second)[201]).toBe(pending - rate);
    await stowage.advanceClock(MINUTE);
    const refused = await api.createSession();
    expectError(refused, 429, 'RATE_LIMITED', `${pending} pending`);
    expect(refused.headers.has('retry-after')).toBe(true);
  });

  test(`allows ${monthly} uploads and three times as many attempts in a month`, async () => {
    const api = await stowage.workspace({ plan });
    await api.upload();
    const setUsage = (uploads: number, attempts: number) =>
      stowage.sql(
        `update usage_days set uploads = ${uploads}, attempts = ${attempts} where workspace_id = '${api.workspaceId}'`,
      );

    await setUsage(monthly - 1, monthly);
    await api.upload();
    expectError(await api.createSession(), 402, 'QUOTA_EXCEEDED');
    await setUsage(0, 3 * monthly - 1);
    await api.session();
    expectError(await api.createSession(), 429, 'UPLOAD_ABUSE_DETECTED');
  });
});

test('the unlimited plan has only the file size', async () => {
  const replies = await times(120, () => stowage.first.createSession());
  expect(statusCounts(replies)).toEqual({ 201: 120 });
  expect(replies[0].headers.has('ratelimit')).toBe(false);
});

test("the minute slides, is each key's own, and is shared by each file of a direct upload", async () => {
  const api = await stowage.workspace({ limits: { 'sessions-per-minute': 3 } });
  const otherKey = await stowage.key(api);
  await api.session();
  await stowage.advanceClock(40 * SECOND);
  const blobs = await stowage.blobs();
  const direct = await api.direct(threeFiles);
  expectError(direct, 429, 'RATE_LIMITED');
  expect([direct.body.failedIndex, direct.body.files.length]).toEqual([2, 2]);
  expect(await stowage.blobs()).toHaveLength(blobs.length + 2);
  await otherKey.session();

  await stowage.advanceClock(Number(direct.headers.get('retry-after')) * SECOND);
  expect(statusCounts(await times(3, () => api.createSession()))).toEqual({ 201: 1, 429: 2 });
});

test("pending slots are each project's own, and come free on complete, cancel and lapse", async () => {
  const api = await stowage.workspace({ limits: { 'pending-sessions': 1 } });
  const { project } = await stowage.json(['projects', 'create', '--workspace', api.workspaceId]);
  const held = await api.session();
  await api.put(held.uploadUrl);
  expectError(await api.createSession(), 429, 'RATE_LIMITED', 'pending');
  expectError(await api.direct(threeFiles), 429, 'RATE_LIMITED', 'pending');
  await api.session({ projectId: project.id });
  await api.complete(held.uploadId);
  await cancel(api, (await api.session()).uploadId);
  await api.session();
  await stowage.advanceClock(5 * MINUTE);
  await api.session();
});

test('live sessions reserve quota; failed and cancelled ones use none; deleting refunds none', async () => {
  const api = await stowage.workspace({ limits: { 'monthly-uploads': 3, 'monthly-attempts': 'none' } });
  await api.upload('a.png', 'not a picture');
  await cancel(api, (await api.session()).uploadId);

  const replies = await times(12, () => api.createSession());
  expect(statusCounts(replies)).toEqual({ 201: 3, 429: 9 });
  expectError(await api.createSession(), 429, 'RATE_LIMITED', 'reserved');
  for (const { body } of replies.filter(({ status }) => status === 201)) {
    await api.put(body.uploadUrl);
    await api.complete(body.uploadId);
    expect((await api.settled(body.uploadId)).session.status).toBe('COMPLETED');
    await api.delete(`/files/${body.fileId}`);
  }
  expectError(await api.createSession(), 402, 'QUOTA_EXCEEDED');
  expectError(await api.direct(threeFiles), 402, 'QUOTA_EXCEEDED');
});

test('racing direct uploads fill the quota exactly', async () => {
  const api = await stowage.workspace({ limits: { 'monthly-uploads': 7 } });
  const accepted = (await times(10, () => api.direct(threeFiles))).flatMap(({ body }) => body.files);
  expect(accepted).toHaveLength(7);
  for (const { uploadId } of accepted) expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
});

test('refused requests are no attempts, and counts start again with the UTC month', async () => {
  const api = await stowage.workspace({ limits: { 'monthly-uploads': 1 } });
  await times(5, () => api.createSession({ filename: 'a.exe' }));
  await times(5, () => api.direct([['a.png', 'not a picture']]));
  for (let attempt = 0; attempt < 3; attempt++) {
    const { uploadId } = await api.session();
    expect((await api.createSession()).status).toBe(429);
    await cancel(api, uploadId);
  }
  await advanceToNextMonth(-10 * MINUTE);
  const refused = await api.createSession();
  expectError(refused, 429, 'UPLOAD_ABUSE_DETECTED');
  expect(Number(refused.headers.get('retry-after')) / 60).toBeCloseTo(10, 0);
  await stowage.advanceClock(10 * MINUTE);
  expect((await api.upload()).session.status).toBe('COMPLETED');
});

test('storage is reserved, used, and refunded by a deletion', async () => {
  const api = await stowage.workspace({ limits: { 'storage-bytes': 10 } });
  const { file } = await api.upload();
  expectError(await api.createSession({ size: 6 }), 402, 'QUOTA_EXCEEDED', 'storage');
  await api.session();
  expectError(await api.createSession({ size: 1 }), 429, 'RATE_LIMITED', 'reserved');
  await api.delete(`/files/${file.fileId}`);
  await api.session();
});

test('the file size can be overridden, up to 5 GiB', async () => {
  const api = await stowage.workspace({ limits: { 'max-file-size': '5GiB' } });
  await api.session({ size: 5 * 1024 ** 3 });
  expectError(await api.createSession({ size: 5 * 1024 ** 3 + 1 }), 400, 'VALIDATION_ERROR');
  const tooMuch = await stowage.run([
    'limits',
    'set',
    '--workspace',
    api.workspaceId,
    '--max-file-size',
    '6GiB',
  ]);
  expect(tooMuch).toMatchObject({ code: 1, stderr: expect.stringContaining('5 GiB') });
});

test('reads have a limit of their own, with room to poll every upload twice a second', async () => {
  const api = await stowage.workspace({ plan: 'free' });
  const { uploadId } = await api.session();
  const polls = await times(100, () => api.get(`/uploads/session/${uploadId}`));
  expect(statusCounts(polls)).toEqual({ 200: 100 });
  expect(polls[0].headers.get('ratelimit-policy')).toBe(`"reads";q=${500 * 120};w=60`);

  await stowage.json(['limits', 'set', '--workspace', api.workspaceId, '--reads-per-minute', '3']);
  await stowage.advanceClock(MINUTE);
  expect(statusCounts(await times(5, () => api.get('/public/whoami')))).toEqual({ 200: 3, 429: 2 });
  await api.session();
});
