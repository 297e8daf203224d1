import { beforeAll, describe, expect, test } from 'vitest';
import { fixtureFor } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { isScaled, tamperWithBlob } from '../support/stack.ts';
import { useStowage } from '../support/stowage.ts';
import { aTimestamp, HOUR, MIB, numberedText, sha256, UNKNOWN_ID } from '../support/values.ts';

const stowage = useStowage({ movableClock: true });
const content = numberedText(3 * MIB + 17);
const size = content.length;
let file: { fileId: string; url: string; path: string };

beforeAll(async () => {
  ({ file } = await stowage.first.upload('notes/long.txt', content));
});

const access = async (query = '', id = file.fileId) =>
  (await stowage.first.get(`/files/${id}/access${query}`)).body.access;
const fetchWith = (headers: Record<string, string>, method = 'GET') => send(file.url, { headers, method });

test('the file record has every field, and no storage key', async () => {
  const { workspaceId, projectId } = stowage.first;
  expect((await stowage.first.get(`/files/${file.fileId}`)).body).toEqual({
    file: {
      id: file.fileId,
      workspaceId,
      projectId,
      name: 'long.txt',
      originalName: 'notes/long.txt',
      path: file.path,
      mimeType: 'text/plain',
      sizeBytes: size,
      sha256: sha256(content),
      category: 'document',
      status: 'COMPLETED',
      isPublic: false,
      publicUrl: null,
      uploadedVia: 'api',
      scannedBy: isScaled ? ['builtin', 'clamav'] : ['builtin'],
      partlyScanned: false,
      createdAt: aTimestamp,
      updatedAt: aTimestamp,
    },
  });
  for (const id of [UNKNOWN_ID, 'nonsense'])
    expectError(await stowage.first.get(`/files/${id}`), 404, 'NOT_FOUND');
});

describe('access', () => {
  test.each([
    ['', 300],
    ['?expiresIn=60', 60],
    ['?expiresIn=604800', 604_800],
  ])('%s lasts %i s, and a cache must ask before each use', async (query, expiresIn) => {
    const granted = await access(query);
    expect(granted).toEqual({
      url: expect.stringContaining(`${stowage.url}/v1/`),
      accessType: 'cdn',
      expiresIn,
      variant: 'original',
      download: false,
    });
    const { status, headers } = await send(granted.url, { method: 'HEAD' });
    expect(status).toBe(200);
    expect(headers.get('cache-control')).toBe('private, no-cache');
  });

  test.each([
    'expiresIn=59',
    'expiresIn=604801',
    'expiresIn=1.5',
    'expiresIn=soon',
    'download=1',
    'variant=huge',
    'variant=thumb_64',
  ])('refuses %s', async (query) =>
    expectError(await stowage.first.get(`/files/${file.fileId}/access?${query}`), 400, 'VALIDATION_ERROR'),
  );

  test('download=true makes an attachment', async () => {
    const { url, download } = await access('?download=true');
    expect([download, (await send(url)).headers.get('content-disposition')]).toEqual([
      true,
      'attachment; filename=long.txt',
    ]);
  });

  test('an altered or unsigned URL is forbidden, and a private file has no public URL', async () => {
    const other = (await stowage.first.upload()).file;
    const altered = [
      file.url.split('?')[0],
      `${file.url}A`,
      `${file.url}&download=true`,
      file.url.replace(/expires=(\d+)/, 'expires=9$1'),
      file.url.replace(file.fileId, other.fileId),
    ];
    for (const url of altered) expectError(await send(url), 403, 'FORBIDDEN', 'signature');
    expectError(await send(`${stowage.url}/v1/public/${file.fileId}`), 404, 'NOT_FOUND');
  });

  test('a public file has one unsigned URL, cached for five minutes', async () => {
    const shared = (await stowage.first.upload('a.txt', 'hello', { isPublic: true })).file;
    expect(shared).toMatchObject({ isPublic: true, urlExpiresAt: null });
    expect(await access('', shared.fileId)).toMatchObject({
      url: shared.url,
      accessType: 'cdn_public',
      expiresIn: null,
    });
    expect((await stowage.first.get(`/files/${shared.fileId}`)).body.file.publicUrl).toBe(shared.url);
    const { bytes, headers } = await send(shared.url);
    expect([bytes.toString(), headers.get('cache-control')]).toEqual(['hello', 'public, max-age=300']);
  });
});

describe('a download', () => {
  test.each(['GET', 'HEAD'])('by %s has safe headers, and may be read from any origin', async (method) => {
    const { status, headers, bytes } = await fetchWith({ origin: 'https://anywhere.example.com' }, method);
    expect([status, sha256(bytes)]).toEqual([200, sha256(method === 'GET' ? content : '')]);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'text/plain; charset=utf-8',
      'content-length': String(size),
      'accept-ranges': 'bytes',
      etag: `"${sha256(content)}"`,
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringMatching(/sandbox.*media-src 'self'/),
      'access-control-allow-origin': '*',
    });
  });

  test('of a PDF allows no script, and is sandboxed only as an attachment, since Safari would show it blank', async () => {
    const { fileId, url } = (await stowage.first.upload('a.PDF', fixtureFor('pdf'))).file;
    const saved = (await stowage.first.get(`/files/${fileId}/access?download=true`)).body.access.url;
    const policyOf = async (url: string) => (await send(url)).headers.get('content-security-policy');
    expect(await policyOf(url)).toMatch(/^default-src 'none'(?!.*(sandbox|script))/);
    expect(await policyOf(saved)).toBe(`sandbox; ${await policyOf(url)}`);
  });

  test('passes a preflight, and its errors can be read from any origin', async () => {
    for (const reply of [
      await fetchWith({ origin: 'https://a.example.com' }, 'OPTIONS'),
      await send(`${file.url}A`),
    ]) {
      expect(reply.headers.get('access-control-allow-origin')).toBe('*');
    }
  });

  test.each([
    ['bytes=0-0', 0, 0],
    ['bytes=10-2500000', 10, 2_500_000],
    ['bytes=3000000-', 3_000_000, size - 1],
    ['bytes=-7', size - 7, size - 1],
    ['bytes=5-99999999999999999999', 5, size - 1],
  ])('gives the range %s', async (range, start, end) => {
    const { status, headers, bytes } = await fetchWith({ range });
    expect([status, headers.get('content-range')]).toEqual([206, `bytes ${start}-${end}/${size}`]);
    expect(sha256(bytes)).toBe(sha256(content.subarray(start, end + 1)));
  });

  test('refuses a range past the end, and ignores one that it cannot read', async () => {
    const past = await fetchWith({ range: `bytes=${size}-` });
    expect([past.status, past.headers.get('content-range')]).toEqual([416, `bytes */${size}`]);
    for (const range of ['bytes=9-1', 'lines=1-2', 'bytes=0-1,5-6'])
      expect((await fetchWith({ range })).status).toBe(200);
  });

  test('is refused unless If-Match names the file by a strong tag', async () => {
    const etag = `"${sha256(content)}"`;
    for (const tags of [etag, '*', `"other", ${etag}`])
      expect((await fetchWith({ 'if-match': tags })).status).toBe(200);
    for (const others of [{}, { range: 'bytes=0-1' }, { 'if-none-match': etag }] as Record<string, string>[])
      expectError(
        await fetchWith({ 'if-match': `"other", W/${etag}`, ...others }),
        412,
        'VALIDATION_ERROR',
        /If-Match/,
      );
  });

  test('follows If-Range and If-None-Match', async () => {
    const etag = `"${sha256(content)}"`;
    expect((await fetchWith({ range: 'bytes=0-1', 'if-range': etag })).status).toBe(206);
    expect((await fetchWith({ range: 'bytes=0-1', 'if-range': '"other"' })).status).toBe(200);
    const unchanged = await fetchWith({ 'if-none-match': `"other", W/${etag}` });
    expect([unchanged.status, unchanged.headers.get('etag'), unchanged.bytes.length]).toEqual([304, etag, 0]);
    expect((await fetchWith({ 'if-none-match': '"other"' })).status).toBe(200);
  });

  test.each([
    ['inline', ['png', 'mp3', 'mp4', 'pdf', 'txt']],
    ['attachment', ['svg', 'xml', 'json', 'zip', 'docx', 'psd']],
  ] as const)('is %s for %j', async (disposition, extensions) => {
    for (const extension of extensions) {
      const { url } = (await stowage.first.upload(`a.${extension}`, fixtureFor(extension))).file;
      expect((await send(url)).headers.get('content-disposition')).toBe(
        `${disposition}; filename=a.${extension}`,
      );
    }
  });
});

test.each([
  ['UTF-8', Buffer.from('Grüße, 报告\n'), 'text/plain; charset=utf-8'],
  [
    'UTF-8 far from both ends',
    Buffer.from(`${'a\n'.repeat(50_000)}ü${'a\n'.repeat(50_000)}`),
    'text/plain; charset=utf-8',
  ],
  ['ASCII', Buffer.from('hello\n'), 'text/plain'],
  ['Latin-1', Buffer.from('Grüße aus Köln\n', 'latin1'), 'text/plain'],
  ['UTF-16', Buffer.from('\ufeffGrüße aus Köln\n', 'utf16le'), 'text/plain'],
])('plain text in %s is labelled so that a browser reads it right', async (_encoding, bytes, label) => {
  const api = stowage.first;
  const direct = await api.uploadDirect('a.log', bytes);
  for (const { file } of [await api.upload('a.txt', bytes), direct]) {
    expect(file.mimeType).toBe('text/plain');
    expect((await send(file.url)).headers.get('content-type')).toBe(label);
  }
});

test('deleting a file ends its URLs at once, and then its bytes, name and metadata go', async () => {
  const api = stowage.first;
  const before = await stowage.blobs();
  const { session, file: doomed } = await api.upload('confidential.txt', 'hello', {
    isPublic: true,
    metadata: { tag: 'confidential' },
  });
  const secret = (await api.upload('confidential.txt')).file;
  for (const { fileId, url } of [doomed, secret]) {
    expect(await api.delete(`/files/${fileId}`)).toMatchObject({ status: 200, body: { success: true } });
    const replies = [
      await send(url),
      await api.get(`/files/${fileId}`),
      await api.get(`/files/${fileId}/access`),
      await api.delete(`/files/${fileId}`),
    ];
    for (const reply of replies) expectError(reply, 404, 'NOT_FOUND');
  }
  expect(await api.settled(session.id)).toEqual({ session });
  await expect.poll(async () => (await stowage.blobs()).sort()).toEqual(before.sort());
  for (const table of ['files', 'upload_sessions']) {
    expect(JSON.stringify(await stowage.sql(`select * from ${table}`))).not.toContain('confidential');
  }
  await stowage.advanceClock(2 * HOUR);
  await expect.poll(() => stowage.sql(`select id from files where id = '${doomed.fileId}'`)).toEqual([]);
});

test('a blob that has been cut short is never passed off as the file', async () => {
  const { fileId, url } = (await stowage.first.upload()).file;
  const [{ blob_key }] = await stowage.sql(`select blob_key from files where id = '${fileId}'`);
  await tamperWithBlob(stowage.env, blob_key, 'he');
  // Unencrypted in an object store, the loss shows only once the reply has begun, and the connection is cut.
  const showsLate = isScaled && !stowage.env.STOWAGE_ENCRYPTION_KEY;
  const outcome = await send(url).then(
    ({ status }) => status,
    (error) => error.name,
  );
  expect(outcome).toBe(showsLate ? 'TypeError' : 503);
  if (showsLate) await expect.poll(() => stowage.stderr).toContain('gave 2 bytes, not 5');
});
