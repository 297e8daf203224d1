import { describe, expect, test } from 'vitest';
import { type Content, expectError } from '../support/client.ts';
import { FORM_TYPE, openRequest, rawForm } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import { HOUR, MINUTE, sha256, times } from '../support/values.ts';

const stowage = useStowage({ movableClock: true });
const keyed = (key: string) => ({ 'idempotency-key': key });
const two: [string, Content][] = [
  ['a.txt', 'one'],
  ['b.txt', 'two'],
];

describe('Idempotency-Key on create', () => {
  test('repeats, even racing ones, give the first session and use no more of a limit', async () => {
    const api = await stowage.workspace({ limits: { 'sessions-per-minute': 2 } });
    const replies = await times(8, (n) =>
      api.createSession(
        { metadata: n % 2 ? { a: '1', constructor: '2' } : { constructor: '2', a: '1' } },
        keyed('k'),
      ),
    );
    for (const { status, body } of replies) expect([status, body]).toEqual([201, replies[0].body]);
    expectError(await api.createSession({ size: 6 }, keyed('k')), 400, 'VALIDATION_ERROR', 'another payload');
    expectError(await api.direct(two, {}, keyed('k')), 400, 'VALIDATION_ERROR', 'another payload');
    await api.session();
  });

  test("is each API key's own, lasts 24 hours, and remembers no failure", async () => {
    const api = stowage.first;
    expect((await api.createSession({ filename: 'a.exe' }, keyed('day'))).status).toBe(400);
    const idFrom = async (client = api) => (await client.createSession({}, keyed('day'))).body.uploadId;
    const uploadId = await idFrom();
    expect(await idFrom(await stowage.key(api))).not.toBe(uploadId);
    await stowage.advanceClock(23 * HOUR);
    expect(await idFrom()).toBe(uploadId);
    await stowage.advanceClock(HOUR);
    expect(await idFrom()).not.toBe(uploadId);
  });
});

describe('Idempotency-Key on direct upload', () => {
  test('a repeat gives the first success and stores nothing; other bytes are refused', async () => {
    const api = stowage.first;
    const first = await api.direct(two, {}, keyed('d'));
    const blobs = await stowage.blobs();
    expect(await api.direct(two, {}, keyed('d'))).toMatchObject({ status: 202, body: first.body });
    expectError(
      await api.direct([two[0], ['b.txt', 'TWO']], {}, keyed('d')),
      400,
      'VALIDATION_ERROR',
      'another payload',
    );
    expect(await stowage.blobs()).toEqual(blobs);
  });

  test('one still running is 409, and the key is free again once it is cut', async () => {
    const api = stowage.first;
    const headers = { authorization: `Bearer ${api.apiKey}`, 'content-type': FORM_TYPE, ...keyed('slow') };
    const running = openRequest('POST', `${stowage.url}/api/v1/uploads/direct`, headers);
    await running.write(rawForm([['name="file"; filename="a.txt"', 'x'.repeat(500)]]).subarray(0, 300));
    const claims = () => stowage.sql('select 1 from idempotency_keys where running_until > 0');
    await expect.poll(claims).toHaveLength(1);
    for (const reply of [
      await api.direct(two, {}, keyed('slow')),
      await api.createSession({}, keyed('slow')),
    ]) {
      expectError(reply, 409, 'INVALID_STATE', 'still running');
      expect(reply.headers.has('retry-after')).toBe(true);
    }
    running.cut();
    await expect
      .poll(async () => (await api.direct(two, {}, keyed('slow'))).status, { timeout: 10_000 })
      .toBe(202);
  });

  test('a repeat after a limit stopped it midway carries on, with no file twice', async () => {
    const api = await stowage.workspace({ limits: { 'sessions-per-minute': 1 } });
    const stopped = await api.direct(two, {}, keyed('half'));
    expect(stopped).toMatchObject({ status: 429, body: { failedIndex: 1 } });
    await stowage.advanceClock(MINUTE);
    const finished = await api.direct(two, {}, keyed('half'));
    expect([finished.status, finished.body.files[0]]).toEqual([202, stopped.body.files[0]]);
    expect((await api.settled(finished.body.files[1].uploadId)).file.name).toBe('b.txt');
  });
});

describe('metadata', () => {
  const pairs = (count: number, value = 'v') =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, value]));

  test('comes back on the file object and the record, by either flow', async () => {
    const api = stowage.first;
    const metadata = { ...pairs(19), "'; drop": '报告 🙂\n"' };
    for (const { file } of [
      await api.upload('a.txt', 'hello', { metadata }),
      await api.uploadDirect('a.txt', 'hello', { metadata: JSON.stringify(metadata) }),
    ]) {
      expect([file.metadata, (await api.get(`/files/${file.fileId}`)).body.file.metadata]).toEqual([
        metadata,
        metadata,
      ]);
    }
  });

  test.each([[pairs(21)], [pairs(1, 'é'.repeat(2048))], [{ a: 1 }], [['a']], ['text']])(
    'is refused when too much or not string pairs (%#)',
    async (metadata) => {
      expectError(await stowage.first.createSession({ metadata }), 400, 'VALIDATION_ERROR', 'metadata');
      expectError(
        await stowage.first.direct(two, { metadata: JSON.stringify(metadata) }),
        400,
        'VALIDATION_ERROR',
        'metadata',
      );
    },
  );
});

test('bytes that do not match a declared sha256 are not stored, and the right ones can follow', async () => {
  const api = stowage.first;
  expectError(await api.createSession({ sha256: 'abc' }), 400, 'VALIDATION_ERROR', 'sha256');
  const { uploadId, uploadUrl } = await api.session({ sha256: sha256('hello').toUpperCase() });
  expectError(await api.put(uploadUrl, 'jello'), 400, 'VALIDATION_ERROR', sha256('jello'));
  expectError(await api.complete(uploadId), 409, 'INVALID_STATE');
  expect([(await api.put(uploadUrl)).status, (await api.complete(uploadId)).status]).toEqual([200, 202]);
});
