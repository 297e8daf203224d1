// What an upload from a URL does to sessions, quotas and events. faults/url-fetch.test.ts has the sites that misbehave.
import { expect, test } from 'vitest';
import { eicar, jpeg, png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { FAKE_RESOLVER, file, heldFile, startSite } from '../support/site.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage({ env: { NODE_OPTIONS: FAKE_RESOLVER, STOWAGE_MAX_BACKLOG: '3' } });

test('answers as a direct upload does, and makes the file and its event, or says why not', async () => {
  const client = stowage.first;
  const receiver = await startReceiver();
  await receiver.register(stowage, client, '--event', 'file.uploaded', '--event', 'upload.failed');
  const held = heldFile();
  const site = await startSite({ '/notes.txt': held.page });
  const options = { isPublic: true, metadata: { order: '7' }, sha256: sha256('hello') };
  const { status, body } = await client.fromUrl(`${site.url}/notes.txt?token=s3cret`, options);
  const { uploadId, fileId } = body;
  expect([status, body]).toEqual([202, { uploadId, fileId, status: 'processing' }]);
  expect(await client.status(uploadId)).toBe('PROCESSING');
  expect(JSON.stringify(await stowage.sql('select * from upload_sessions'))).not.toContain('s3cret');

  held.finish();
  const { session, file: made } = await client.settled(uploadId);
  expect(session).toMatchObject({ status: 'COMPLETED', expectedSize: 5, expectedMime: 'text/plain' });
  expect(made).toMatchObject({ fileId, name: 'notes.txt', isPublic: true, metadata: { order: '7' } });
  expect(`${(await send(made.url)).bytes}`).toBe('hello');
  await receiver.event('file.uploaded', { fileId });

  const lost = (await client.uploadFromUrl(`${site.url}/gone.txt?token=s3cret`)).session;
  const failureReason = `fetch_failed: 127.0.0.1:${site.port} answered 404, and gave no file.`;
  expect(lost).toMatchObject({ status: 'FAILED', failureReason });
  await receiver.event('upload.failed', { uploadId: lost.id, originalName: 'gone.txt', failureReason });
  expect(await stowage.sql('select id from upload_sessions where sealed_source is not null')).toEqual([]);
  expect(stowage.stderr).not.toContain('s3cret');
});

test('its bytes are checked and scanned like any others', async () => {
  const site = await startSite({ '/a.txt': file(), '/test.txt': file(eicar()), '/a': file(jpeg) });
  const reasonFor = async (path, fields = {}) =>
    (await stowage.first.uploadFromUrl(site.url + path, fields)).session.failureReason;
  expect(await reasonFor('/a.txt', { sha256: sha256('other') })).toMatch(/^content_mismatch: .*SHA-256/);
  expect(await reasonFor('/test.txt')).toMatch(/^malware: /);
  expect(await reasonFor('/a', { filename: 'a.png' })).toMatch(/^content_mismatch: .*JPEG/);
  const corrected = await stowage.first.uploadFromUrl(`${site.url}/a`, {
    filename: 'a.png',
    correctType: true,
  });
  expect(corrected.file).toMatchObject({ name: 'a.jpg', mimeType: 'image/jpeg' });
});

test('takes transform and analyze, for what turns out to be an image', async () => {
  const site = await startSite({ '/a.png': file(png(40, 20)), '/a.txt': file() });
  const options = { transform: { width: 10, format: 'webp' }, analyze: true };
  const { file: made } = await stowage.first.uploadFromUrl(`${site.url}/a.png`, options);
  expect(made).toMatchObject({ name: 'a.webp', mimeType: 'image/webp', info: { width: 10, height: 5 } });
  const { session } = await stowage.first.uploadFromUrl(`${site.url}/a.txt`, options);
  expect(session.failureReason).toMatch(/^fetch_failed: A .txt file is not an image/);
  const named = await stowage.first.fromUrl(`${site.url}/a.txt`, { ...options, filename: 'a.txt' });
  expectError(named, 400, 'VALIDATION_ERROR', /not an image/);
});

test('an Idempotency-Key makes one upload, however often it is sent', async () => {
  const site = await startSite(file());
  const ask = (path) => stowage.first.fromUrl(site.url + path, {}, { 'idempotency-key': 'once' });
  const [first, second] = await Promise.all([ask('/a.txt'), ask('/a.txt')]);
  await stowage.first.settled(first.body.uploadId);
  expect([second.body, (await ask('/a.txt')).body]).toEqual([first.body, first.body]);
  expectError(await ask('/b.txt'), 400, 'VALIDATION_ERROR', /another payload/);
  expect(site.requests).toHaveLength(1);
});

test('a request that cannot work is refused before anything is fetched', async () => {
  const site = await startSite(file());
  const { first: client } = stowage;
  const url = `${site.url}/a.txt`;
  for (const bad of ['', 'a.txt', url.slice(7), url.replace('http', 'ftp'), 'data:,hello', `${url}\r\nA: b`])
    expectError(await client.fromUrl(bad), 400, 'VALIDATION_ERROR', /https:\/\//);
  expectError(await client.fromUrl(url + 'a'.repeat(8192)), 400, 'VALIDATION_ERROR', /8,?192/);
  expectError(await client.fromUrl(url, { filename: 'a.exe' }), 400, 'VALIDATION_ERROR', /not a supported/);
  expectError(await client.fromUrl(url, { filename: '../' }), 400, 'VALIDATION_ERROR', /segment/);
  expectError(await client.fromUrl(url, { projectId: crypto.randomUUID() }), 403, 'FORBIDDEN');
  const reader = await stowage.key(client, '--permission', 'files.read');
  expectError(await reader.fromUrl(url), 403, 'FORBIDDEN', /files\.write/);
  expect(site.connections).toBe(0);
});

test('the quotas hold, and a failed fetch gives its place back', async () => {
  const client = await stowage.workspace({ limits: { 'storage-bytes': 12, 'monthly-uploads': 2 } });
  const site = await startSite({ '/a.txt': file(), '/long.txt': file('hello, world') });
  expect((await client.uploadFromUrl(`${site.url}/a.txt`)).session.status).toBe('COMPLETED');
  const { session } = await client.uploadFromUrl(`${site.url}/long.txt`);
  expect(session.failureReason).toMatch(/^fetch_failed: .*storage/i);
  expect((await client.uploadFromUrl(`${site.url}/a.txt`)).session.status).toBe('COMPLETED');
  expect((await client.fromUrl(`${site.url}/a.txt`)).body.error).toBe('QUOTA_EXCEEDED');
});

test('slow fetches are bounded, and hold up no other upload', async () => {
  const held = heldFile();
  const site = await startSite(held.page);
  const ask = () => stowage.first.fromUrl(`${site.url}/a.txt`);
  const waiting = [await ask(), await ask(), await ask()];
  expectError(await ask(), 503, 'UNAVAILABLE', /waiting to be fetched/);
  expect((await stowage.first.upload()).session.status).toBe('COMPLETED');
  held.finish();
  for (const { body } of waiting) expect((await stowage.first.settled(body.uploadId)).file.sizeBytes).toBe(5);
});
