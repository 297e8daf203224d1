import { expect, test } from 'vitest';
import { Stowage } from '../../sdk/src/index.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { startLossyProxy } from './lossy-proxy.ts';
import { KIB, textOfSize } from './samples.ts';

const server = useStowage({ movableClock: true });
const bytes = textOfSize(1024 * KIB);
const CREATE = /^POST .*session/;
const RESUMABLY = { resumableThreshold: 0, chunkSize: 400 * KIB };

async function setUp(options = {}) {
  const proxy = await startLossyProxy(server.url);
  const sdk = new Stowage({ url: proxy.url, apiKey: server.first.apiKey, ...options });
  const upload = async (more = {}) => {
    const { fileId } = await sdk.waitUntilReady(
      (await sdk.upload(bytes, { filename: 'a.txt', ...more })).uploadId,
    );
    expect((await sdk.getFile(fileId)).sha256).toBe(sha256(bytes));
    return fileId;
  };
  const statuses = () =>
    Promise.all(proxy.seen(CREATE).map(({ reply }) => server.first.status(JSON.parse(reply).uploadId)));
  return { proxy, sdk, upload, statuses };
}

async function counts() {
  const count = async (table) => Number((await server.sql(`select count(*) as n from ${table}`))[0].n);
  return { sessions: await count('upload_sessions'), files: await count('files') };
}

test('a create whose reply was lost makes one session and one file', async () => {
  const { proxy, upload } = await setUp();
  const before = await counts();
  for (const step of [CREATE, /^PUT/, /^POST .*complete/]) proxy.next(step, { loseReply: true });
  await upload();
  expect(proxy.seen(CREATE).map(({ status }) => status)).toEqual([201, 201]);
  expect(await counts()).toEqual({ sessions: before.sessions + 1, files: before.files + 1 });
});

test('so does a direct upload', async () => {
  const { proxy, sdk } = await setUp();
  const before = await counts();
  proxy.next(/direct/, { loseReply: true });
  const [{ uploadId }] = await sdk.uploadDirect([{ data: bytes, filename: 'a.txt' }]);
  await sdk.waitUntilReady(uploadId);
  expect(proxy.seen(/direct/).map(({ status }) => status)).toEqual([202, 202]);
  expect(await counts()).toEqual({ sessions: before.sessions + 1, files: before.files + 1 });
});

test('a delete or cancel whose reply was lost succeeds', async () => {
  const { proxy, sdk, upload } = await setUp();
  proxy.next(/^DELETE .*files/, { loseReply: true });
  proxy.next(/^DELETE .*session/, { loseReply: true });
  await sdk.deleteFile(await upload());
  await sdk.cancelSession((await sdk.createSession({ filename: 'a.txt', size: 1 })).uploadId);
  expect(proxy.seen(/^DELETE/).map(({ status }) => status)).toEqual([200, 404, 200, 409]);
});

test('a stalled PATCH and a cut PUT are sent again', async () => {
  const { proxy, upload } = await setUp();
  proxy.next(/^PATCH/, { holdAfter: 100 * KIB });
  await upload({ ...RESUMABLY, stallTimeoutMs: 1000 });
  proxy.next(/^PUT/, { cutAfter: 100 * KIB });
  await upload();
  expect(proxy.seen(/^PUT/).map((request) => request.bytes)).toEqual([100 * KIB, bytes.length]);
});

test('a large file resumes after more cuts than it has retries', async () => {
  const { proxy, upload } = await setUp({ maxRetries: 4 });
  for (let cut = 0; cut < 5; cut++) proxy.next(/^PATCH/, { cutAfter: 150 * KIB });
  await upload(RESUMABLY);
  const offsets = proxy.seen(/^PATCH/).map(({ headers }) => Number(headers['upload-offset']));
  expect(offsets.some((offset) => offset % RESUMABLY.chunkSize > 0)).toBe(true);
  expect(proxy.seen(CREATE)).toHaveLength(1);
});

test('a lost reply to the last PATCH sends nothing twice', async () => {
  const { proxy, upload } = await setUp();
  proxy.next(/^PATCH/, { loseReply: true });
  await upload({ resumableThreshold: 0 });
  expect(proxy.seen(/^PATCH/)).toHaveLength(1);
});

test.each([
  ['PUT', {}],
  ['PATCH', RESUMABLY],
])('a session that expires before its %s is replaced', async (method, options) => {
  const { proxy, upload } = await setUp();
  proxy.next(new RegExp(`^${method}`), { before: () => server.advanceClock(301_000) });
  await upload(options);
  expect(proxy.seen(CREATE)).toHaveLength(2);
});

test("a proxy's 502 is retried; its 413 is explained, not retried, and frees the session", async () => {
  const { proxy, upload, statuses } = await setUp();
  proxy.next(/^PUT/, { answer: { status: 502, body: '<h1>Bad Gateway</h1>' } });
  proxy.next(/^PUT/, { answer: { status: 413, body: '<h1>Request Entity Too Large</h1>' } });
  await expect(upload()).rejects.toMatchObject({
    status: 413,
    message: expect.stringMatching(/too large for a proxy/),
  });
  expect(proxy.seen(/^PUT/)).toHaveLength(2);
  expect(await statuses()).toEqual(['CANCELLED']);
});

test('an abort stops the bytes and cancels the session', async () => {
  const { proxy, upload, statuses } = await setUp();
  const control = new AbortController();
  proxy.next(/^PUT/, { holdAfter: KIB, before: () => control.abort() });
  await expect(upload({ signal: control.signal })).rejects.toMatchObject({ name: 'AbortError' });
  expect(await statuses()).toEqual(['CANCELLED']);
});

test('a call that hangs times out, and a redirect names the right address', async () => {
  const { proxy, sdk } = await setUp({ timeoutMs: 200, maxRetries: 0 });
  proxy.next(/whoami/, { before: () => new Promise(() => {}) });
  await expect(sdk.whoami()).rejects.toMatchObject({
    code: 'NETWORK_ERROR',
    message: expect.stringContaining('timed out'),
  });
  const moved = await setUp();
  moved.proxy.next(/whoami/, { answer: { status: 308, headers: { location: `${server.url}/moved` } } });
  await expect(moved.sdk.whoami()).rejects.toThrow(`redirects to ${server.url}/moved`);
});
