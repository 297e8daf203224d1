import { describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { type Content, expectError, send } from '../support/client.ts';
import { BOUNDARY, FORM_TYPE, openRequest, rawForm } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import { aUuid, MIB, numberedText, sha256 } from '../support/values.ts';

const stowage = useStowage();
const ACCEPTED = { uploadId: aUuid, fileId: aUuid, status: 'processing' };

const textFiles = (count: number) =>
  Array.from({ length: count }, (_, n): [string, Content] => [`${n}.txt`, `file ${n}`]);
const projectPart = (): [string, string] => ['name="projectId"', stowage.first.projectId];
const postRaw = (body: Buffer, type = FORM_TYPE) =>
  stowage.first.call('POST', '/uploads/direct', body, { 'content-type': type });

function openPost(api = stowage.first) {
  const headers = { authorization: `Bearer ${api.apiKey}`, 'content-type': FORM_TYPE };
  return openRequest('POST', `${stowage.url}/api/v1/uploads/direct`, headers);
}

async function recordOf({ uploadId, fileId }: { uploadId: string; fileId: string }) {
  await stowage.first.settled(uploadId);
  return (await stowage.first.get(`/files/${fileId}`)).body.file;
}

/** Runs requests that must add no session, blob or temporary file. */
async function storingNothing(run: () => Promise<void>) {
  const state = async () => [
    await stowage.blobs(),
    await stowage.sql('select id from upload_sessions order by id'),
  ];
  const before = await state();
  await run();
  await expect.poll(() => stowage.temporaryFiles()).toEqual([]);
  expect(await state()).toEqual(before);
}

test('one file gives its ids, and needs no complete', async () => {
  const reply = await stowage.first.direct([['a.txt', 'hello']]);
  expect([reply.status, reply.body]).toEqual([202, ACCEPTED]);
  expect(await recordOf(reply.body)).toMatchObject({
    name: 'a.txt',
    sizeBytes: 5,
    isPublic: false,
    uploadedVia: 'api',
  });
});

test('ten files give an array in their order, and isPublic may follow them', async () => {
  const reply = await stowage.first.direct(textFiles(10), { isPublic: 'true' });
  expect([reply.status, reply.body]).toEqual([202, { files: Array(10).fill(ACCEPTED) }]);
  for (const [n, accepted] of reply.body.files.entries()) {
    const { name, publicUrl } = await recordOf(accepted);
    expect([name, (await send(publicUrl)).bytes.toString()]).toEqual([`${n}.txt`, `file ${n}`]);
  }
});

test('a 5 MB file may come before projectId and filename', async () => {
  const content = numberedText(5 * MIB);
  const reply = await stowage.first.direct([['blob', content, 'text/plain']], { filename: 'reports/q1.txt' });
  expect(await recordOf(reply.body)).toMatchObject({
    name: 'q1.txt',
    originalName: 'reports/q1.txt',
    sha256: sha256(content),
  });
});

test.each([
  ['no type', ''],
  ['the generic type', '\r\nContent-Type: application/octet-stream'],
])('a part with %s takes it from the extension', async (_, header) => {
  const reply = await postRaw(rawForm([projectPart(), [`name="file"; filename="a.png"${header}`, png()]]));
  expect((await recordOf(reply.body)).mimeType).toBe('image/png');
});

test.each([
  ['filename="résumé.txt"', 'résumé.txt'],
  ['filename="报告 100%.txt"', '报告 100%.txt'],
  ['filename="a/b/c.txt"', 'a/b/c.txt'],
  ['filename="a\\b\\c.txt"', 'a/b/c.txt'],
  ['filename="C:\\Users\\me\\c.txt"', 'c.txt'],
  ['filename="say %22hi%22; now.txt"', 'say "hi"; now.txt'],
  ['filename="say \\"hi\\".txt"', 'say "hi".txt'],
  ['filename="50%25%20off.txt"', '50%25%20off.txt'],
  ['filename=bare.txt', 'bare.txt'],
  ['filename="年报/ü/\ufffd.txt"', '年报/ü/\ufffd.txt'],
  ['filename="=?utf-8?B?csOpc3Vtw6kudHh0?="', 'résumé.txt'],
  ['filename="a_b =c.txt"', 'a_b =c.txt'],
  ['\r\n\tfilename="folded.txt"', 'folded.txt'],
  ['filename="x.txt"; filename*=utf-8\'\'%C3%BC.txt', 'ü.txt'],
])('%s is stored as %s', async (parameter, originalName) => {
  const reply = await postRaw(rawForm([[`name="file"; ${parameter}`, 'hello'], projectPart()]));
  expect((await recordOf(reply.body)).originalName).toBe(originalName);
});

test.each([
  ['the unquoted boundary ab/cd', 'ab/cd', ''],
  ['the unquoted boundary ----=_Part_0_1', '----=_Part_0_1', ''],
  ['white space after each boundary', BOUNDARY, ' \t'],
])('a form with %s and a Latin-1 name is accepted', async (_, boundary, padding) => {
  const form = rawForm([projectPart(), ['name="file"; filename="résumé.txt"', 'hello']])
    .toString()
    .replace(new RegExp(`${BOUNDARY}(--)?`, 'g'), `${boundary}$1${padding}`);
  const reply = await postRaw(Buffer.from(form, 'latin1'), `multipart/form-data; boundary=${boundary}`);
  expect(await recordOf(reply.body)).toMatchObject({ name: 'résumé.txt', sha256: sha256('hello') });
});

describe('a fault of the request stores nothing:', () => {
  const file: [string, string] = ['name="file"; filename="a.txt"', 'hello'];
  test.each([
    ['no project', () => postRaw(rawForm([file])), 'projectId'],
    ['no file', () => stowage.first.direct([]), 'no file'],
    ['eleven files', () => stowage.first.direct(textFiles(11)), 'at most 10'],
    ['filename with two files', () => stowage.first.direct(textFiles(2), { filename: 'x.txt' }), 'filename'],
    [
      'isPublic that is no boolean',
      () => stowage.first.direct(textFiles(1), { isPublic: 'maybe' }),
      'isPublic',
    ],
    [
      'a misnamed file part',
      () => postRaw(rawForm([['name="files"; filename="a.txt"', 'x'], projectPart()])),
      '"files"',
    ],
    ['no closing boundary', () => postRaw(rawForm([projectPart(), file]).subarray(0, -8)), 'boundary'],
    ['no boundary', () => postRaw(rawForm([projectPart(), file]), 'multipart/form-data'), 'boundary'],
    ['JSON', () => stowage.first.call('POST', '/uploads/direct', {}), 'multipart/form-data'],
  ])('%s', (_, request, cause) =>
    storingNothing(async () => expectError(await request(), 400, 'VALIDATION_ERROR', cause)),
  );

  test('the eleventh file is refused before its bytes are sent', () =>
    storingNothing(async () => {
      const request = openPost();
      await request.write(rawForm(Array(11).fill(file)).subarray(0, -22));
      expectError(await request.reply, 400, 'VALIDATION_ERROR', 'at most 10');
      request.cut();
    }));

  test('a cut body', () =>
    storingNothing(async () => {
      const request = openPost();
      // Each is too large to wait in memory.
      const files = [MIB, 4 * MIB].map((size) => [file[0], numberedText(size)]);
      await request.write(rawForm([projectPart(), ...files]).subarray(0, 3 * MIB));
      await expect.poll(() => stowage.temporaryFiles()).toHaveLength(2);
      request.cut();
    }));
});

describe('the first file that fails gives its error, and those before it stay:', () => {
  test.each<[string, [string, Content, string?], RegExp]>([
    ['an unsupported type', ['a.exe', 'x'], /\.exe/],
    ['a wrong declared type', ['a.png', png(), 'text/plain'], /image\/png/],
    ['wrong content', ['a.pdf', png()], /PNG/],
    ['an empty file', ['a.txt', ''], /empty/],
    ['too large a file', ['a.txt', Buffer.alloc(50 * MIB + 1, 'x')], /52,428,800/],
  ])('%s', async (_, bad, cause) => {
    const before = await stowage.blobs();
    const reply = await stowage.first.direct([['good.txt', 'hello'], bad, ['after.txt', 'hello']]);
    expectError(reply, 400, 'VALIDATION_ERROR', cause);
    expect(reply.body).toMatchObject({ failedIndex: 1, files: [ACCEPTED] });
    expect((await recordOf(reply.body.files[0])).name).toBe('good.txt');
    expect(await stowage.blobs()).toHaveLength(before.length + 1);
  });
});

test('a key may spool only so much at once', async () => {
  const api = await stowage.workspace({ limits: { 'max-file-size': '800KiB' } });
  const form = rawForm([
    ['name="projectId"', api.projectId],
    ...Array(10).fill(['name="file"; filename="a.txt"', numberedText(800 * 1024)]),
  ]);
  const held = Array.from({ length: 9 }, () => openPost(api));
  for (const request of held) void request.write(form.subarray(0, -30));

  const refused = await Promise.any(held.map((request) => request.reply));
  expectError(refused, 429, 'RATE_LIMITED', 'direct uploads');
  expect(refused.headers['retry-after']).toBeDefined();
  expect((await stowage.first.direct(textFiles(1))).status).toBe(202);
  for (const request of held) request.cut();
  await expect.poll(() => stowage.temporaryFiles()).toEqual([]);
  expect((await api.direct(textFiles(1))).status).toBe(202);
});
