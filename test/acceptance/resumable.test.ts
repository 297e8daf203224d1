import { Upload } from 'tus-js-client';
import { expect, test } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { type Content, expectError, send } from '../support/client.ts';
import { openRequest } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, MINUTE, numberedText, sha256 } from '../support/values.ts';

const stowage = useStowage({ movableClock: true });
const TUS = { 'tus-resumable': '1.0.0' };
const patchHeaders = (offset: number | string) => ({
  ...TUS,
  'content-type': 'application/offset+octet-stream',
  'upload-offset': String(offset),
});

const head = (url: string) => send(url, { method: 'HEAD', headers: TUS });
const offsetOf = async (url: string) => Number((await head(url)).headers.get('upload-offset'));
const patch = (url: string, offset: number | string, content: Content, headers = {}) =>
  send(url, {
    method: 'PATCH',
    body: Buffer.from(content),
    headers: { ...patchHeaders(offset), ...headers },
  });

async function finish(uploadId: string) {
  expect((await stowage.first.complete(uploadId)).status).toBe(202);
  const { session, file } = await stowage.first.settled(uploadId);
  return file ? sha256((await send(file.url)).bytes) : session.failureReason;
}

test('tus-js-client is cut off by a killed server, and finishes after a restart from where it was', async () => {
  const content = numberedText(20 * MIB + 3);
  const before = await stowage.blobs();
  const { uploadId, fileId, resumableUrl } = await stowage.first.session({
    size: content.length,
    sha256: sha256(content),
  });
  const offsets: number[] = [];
  let restart: Promise<unknown> | undefined;
  await new Promise((onSuccess, onError) => {
    new Upload(content, {
      uploadUrl: resumableUrl,
      chunkSize: 4 * MIB,
      retryDelays: Array(200).fill(300),
      onSuccess,
      onError,
      onBeforeRequest(request) {
        if (request.getMethod() !== 'PATCH') return;
        offsets.push(Number(request.getHeader('Upload-Offset')));
        if (offsets.length === 3) restart = stowage.kill().then(() => stowage.start());
      },
    }).start();
  });
  await restart;
  expect(offsets.slice(0, 4)).toEqual([0, 4 * MIB, 8 * MIB, 8 * MIB]);
  expect(await finish(uploadId)).toBe(sha256(content));
  expect((await stowage.first.get(`/files/${fileId}`)).body.file.sha256).toBe(sha256(content));
  await expect.poll(() => stowage.blobs()).toHaveLength(before.length + 1);
});

test('HEAD and PATCH follow the protocol', async () => {
  const { uploadId, resumableUrl: url } = await stowage.first.session();
  expect(Object.fromEntries((await head(url)).headers)).toMatchObject({
    ...TUS,
    'upload-offset': '0',
    'upload-length': '5',
    'cache-control': 'no-store',
  });
  expect((await send(url, { method: 'OPTIONS' })).headers.get('tus-version')).toBe('1.0.0');
  expect((await patch(url, 0, 'he', { 'tus-resumable': '0.2.2' })).status).toBe(412);
  expect((await patch(url, 0, 'he', { 'content-type': 'text/plain' })).status).toBe(415);
  expectError(await patch(url, '-1', 'he'), 400, 'VALIDATION_ERROR', 'Upload-Offset');
  expectError(await patch(url, 0, 'hello!'), 400, 'VALIDATION_ERROR', '5 bytes');
  expectError(await patch(`${url}x`, 0, 'he'), 403, 'FORBIDDEN');
  expectError(await patch(url, 0, 'he', { origin: 'https://other.example.com' }), 403, 'FORBIDDEN');

  const first = await patch(url, 0, 'he');
  expect([first.status, first.headers.get('upload-offset'), await stowage.first.status(uploadId)]).toEqual([
    204,
    '2',
    'UPLOADING',
  ]);
  expectError(await patch(url, 0, 'he'), 409, 'INVALID_STATE', 'offset 2');
  expectError(await stowage.first.complete(uploadId), 409, 'INVALID_STATE');
  const overridden = await send(url, {
    method: 'POST',
    body: 'llo',
    headers: { ...patchHeaders(2), 'x-http-method-override': 'PATCH' },
  });
  expect(overridden.headers.get('upload-offset')).toBe('5');
  expect(await finish(uploadId)).toBe(sha256('hello'));
  expect(await offsetOf(url)).toBe(5);
  expectError(await patch(url, 5, ''), 409, 'INVALID_STATE');
});

test('a cut PATCH keeps what arrived, and a new one takes over from a stalled one', async () => {
  const content = numberedText(3 * MIB);
  const { uploadId, resumableUrl: url } = await stowage.first.session({ size: content.length });
  const cut = openRequest('PATCH', url, { ...patchHeaders(0), 'content-length': content.length });
  await cut.write(content.subarray(0, MIB));
  await expect.poll(() => stowage.first.status(uploadId)).toBe('UPLOADING');
  cut.cut();
  await expect
    .poll(() => stowage.sql(`select 1 from upload_sessions where id = '${uploadId}' and leases = 0`))
    .toHaveLength(1);
  const kept = await offsetOf(url);
  expect(kept).toBeGreaterThan(0);

  const stalled = openRequest('PATCH', url, {
    ...patchHeaders(kept),
    'content-length': content.length - kept,
  });
  await stalled.write(content.subarray(kept, 2 * MIB));
  await expect.poll(() => offsetOf(url)).toBe(2 * MIB);
  expect((await patch(url, 2 * MIB, content.subarray(2 * MIB, -9))).status).toBe(204);
  expectError(await stalled.end(Buffer.alloc(MIB, 'z')), 409, 'INVALID_STATE', 'taken over');
  expect((await patch(url, content.length - 9, content.subarray(-9))).status).toBe(204);
  expect(await finish(uploadId)).toBe(sha256(content));
});

test.each([
  ['in one piece', 0],
  ['in two pieces', 20],
])('bytes sent %s go through the same checks as a PUT', async (_how, cut) => {
  const sent = async (filename: string, content: Buffer, fields = {}) => {
    const session = await stowage.first.session({ filename, size: content.length, ...fields });
    if (cut > 0) await patch(session.resumableUrl, 0, content.subarray(0, cut));
    return { ...session, last: await patch(session.resumableUrl, cut, content.subarray(cut)) };
  };
  const large = numberedText(3 * MIB);
  expect(await finish((await sent('a.txt', large, { sha256: sha256(large) })).uploadId)).toBe(sha256(large));
  for (const infected of [eicar(), Buffer.concat([large, eicar(), large])])
    expect(await finish((await sent('a.txt', infected)).uploadId)).toMatch(/^malware: /);
  expect(await finish((await sent('a.png', numberedText(99))).uploadId)).toMatch(/^content_mismatch: /);
  const wrong = await sent('a.txt', numberedText(99), { sha256: sha256('other') });
  expectError(wrong.last, 400, 'VALIDATION_ERROR', 'sha256');
  expect(await offsetOf(wrong.resumableUrl)).toBe(0);
});

test("progress extends the session's life; without it the session lapses and its parts go", async () => {
  const { uploadId, resumableUrl: url } = await stowage.first.session();
  for (const offset of [0, 1, 2]) {
    await stowage.advanceClock(4 * MINUTE);
    expect((await patch(url, offset, 'x')).status).toBe(204);
  }
  const parts = (await stowage.sql(`select blob_key from upload_parts where upload_id = '${uploadId}'`)).map(
    (part) => part.blob_key,
  );
  expect(await stowage.blobs()).toEqual(expect.arrayContaining(parts));
  await stowage.advanceClock(5 * MINUTE);
  expect((await head(url)).status).toBe(410);
  expectError(await patch(url, 3, 'x'), 410, 'EXPIRED');
  await expect.poll(async () => (await stowage.blobs()).filter((key) => parts.includes(key))).toEqual([]);
});

test('a PUT replaces the parts, and a cancel removes them', async () => {
  const api = stowage.first;
  const [replaced, cancelled] = [await api.session(), await api.session()];
  for (const { resumableUrl } of [replaced, cancelled]) await patch(resumableUrl, 0, 'xx');
  await api.put(replaced.uploadUrl);
  await api.delete(`/uploads/session/${cancelled.uploadId}`);
  expect(await finish(replaced.uploadId)).toBe(sha256('hello'));
  expectError(await patch(cancelled.resumableUrl, 2, 'xxx'), 409, 'INVALID_STATE', 'CANCELLED');
  expect(await stowage.sql('select * from upload_parts')).toEqual([]);
});

test('the last PATCH stores only its own bytes, which can then wait an hour for complete', async () => {
  const { uploadId, resumableUrl: url } = await stowage.first.session({ sha256: sha256('hello') });
  for (const [offset, letter] of [...'hello'].entries())
    expect((await patch(url, offset, letter)).status).toBe(204);
  expect(await stowage.sql(`select 1 from upload_parts where upload_id = '${uploadId}'`)).toHaveLength(5);
  expect(await stowage.sql(`select blob_key from upload_sessions where id = '${uploadId}'`)).toEqual([
    { blob_key: null },
  ]);
  await stowage.advanceClock(58 * MINUTE);
  expect(await offsetOf(url)).toBe(5);
  expect(await finish(uploadId)).toBe(sha256('hello'));
  expect(await stowage.sql('select * from upload_parts')).toEqual([]);
});

test('a declared sha256 holds for parts that have no saved hash, as those of the first release', async () => {
  const outcomes = [];
  for (const declared of ['hello', 'jello']) {
    const { uploadId, resumableUrl: url } = await stowage.first.session({ sha256: sha256(declared) });
    await patch(url, 0, 'he');
    await stowage.sql(`update upload_sessions set resumable_hash = null where id = '${uploadId}'`);
    expect((await patch(url, 2, 'llo')).status).toBe(204);
    outcomes.push(await finish(uploadId));
  }
  expect(outcomes).toEqual([sha256('hello'), expect.stringMatching(/^content_mismatch: .*sha256/)]);
});

test('GET, and POST overridden to HEAD, answer as HEAD does', async () => {
  const { resumableUrl: url } = await stowage.first.session();
  await patch(url, 0, 'he');
  for (const init of [
    { headers: TUS },
    { method: 'POST', headers: { ...TUS, 'x-http-method-override': 'HEAD' } },
  ]) {
    const { status, headers } = await send(url, init);
    expect({ status, ...Object.fromEntries(headers) }).toMatchObject({
      status: 200,
      ...TUS,
      'upload-offset': '2',
      'upload-length': '5',
      'cache-control': 'no-store',
    });
  }
});
