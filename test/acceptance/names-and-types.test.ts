import { parse } from 'content-disposition';
import { expect, test } from 'vitest';
import { fixtureFor } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage();

async function stored(filename: string, content: Buffer | string = 'hello', fields = {}) {
  const { session, file } = await stowage.first.upload(filename, content, fields);
  expect(session.failureReason).toBeNull();
  return { session, url: file.url, ...(await stowage.first.get(`/files/${file.fileId}`)).body.file };
}

test.each([
  ['csv', 'application/vnd.ms-excel', 'text/csv'],
  ['csv', 'text/comma-separated-values', 'text/csv'],
  ['csv', 'Text/CSV; charset=UTF-8', 'text/csv'],
  ['zip', 'application/x-zip-compressed', 'application/zip'],
  ['md', 'application/octet-stream', 'text/markdown'],
] as const)('.%s declared as %s is stored as %s', async (extension, contentType, mimeType) => {
  const file = await stored(`a.${extension}`, fixtureFor(extension), { contentType });
  expect([file.session.expectedMime, file.mimeType]).toEqual([contentType, mimeType]);
});

test.each(['image/jpeg', 'application/octet-stream', ''])(
  '.png declared as "%s" is refused, naming its type',
  async (contentType) => {
    expectError(
      await stowage.first.createSession({ filename: 'a.png', contentType }),
      400,
      'VALIDATION_ERROR',
      'image/png',
    );
  },
);

test.each([
  ['SCAN.PDF', fixtureFor('pdf')],
  ['.env', 'A=1'],
  ['backup.tar.gz', fixtureFor('tgz')],
  ['报告, final.pdf', fixtureFor('pdf')],
  ...[
    'no#1',
    'why?',
    'my file',
    ' padded ',
    '100%',
    'a%20b',
    '"quoted";',
    '=1+1',
    '<b>x',
    "it's",
    'u\u0308',
    'é',
    '🙂',
  ].map((stem): [string, string] => [`${stem}.txt`, 'hello']),
  [`${'🙂'.repeat(251)}.txt`, 'hello'],
])('%s keeps its name, in the record and the download', async (name, content) => {
  const file = await stored(name, content);
  expect([file.name, file.originalName]).toEqual([name, name]);
  const download = await send(file.url);
  expect(download.bytes).toEqual(Buffer.from(content));
  expect(parse(download.headers.get('content-disposition') ?? '').parameters.filename).toBe(name);
});

test.each([
  ['a\\b\\c.txt', 'a/b/c.txt'],
  ['/a//b///c.txt', 'a/b/c.txt'],
  ['C:\\fakepath\\c.txt', 'c.txt'],
  ['d:/x/c.txt', 'c.txt'],
  [`${'d/'.repeat(31)}c.txt`, `${'d/'.repeat(31)}c.txt`],
  [
    `${`${'报'.repeat(254)}/`.repeat(3)}${'x'.repeat(253)}/c.txt`,
    `${`${'报'.repeat(254)}/`.repeat(3)}${'x'.repeat(253)}/c.txt`,
  ],
])('%s is stored at %s', async (sent, path) => {
  const file = await stored(sent);
  expect(file).toMatchObject({
    name: 'c.txt',
    originalName: path,
    path: `projects/${file.projectId}/files/${file.id}/${path}`,
  });
});

test.each([
  ['a.exe', '.exe'],
  ['README', 'extension'],
  ['a.constructor', 'not a supported'],
  ['', 'no name'],
  ['folder.txt/', 'no name'],
  ['../a.txt', '".."'],
  ['a/./b.txt', '"."'],
  ['a\n.txt', 'control'],
  ['a\u0085.txt', 'control'],
  ['a\0.txt', 'control'],
  ['a\ud800.txt', 'surrogate'],
  ['a\u202etxt.txt', 'U+202E'],
  [`${'x'.repeat(252)}.txt`, '255'],
  [`${`${'x'.repeat(254)}/`.repeat(4)}a.txt`, '1,024'],
  [`${'d/'.repeat(32)}a.txt`, '32'],
])('the name %j is refused', async (filename, cause) => {
  expectError(
    await stowage.first.createSession({ filename, contentType: 'text/plain' }),
    400,
    'VALIDATION_ERROR',
    cause,
  );
});

test('a folder sent composed and decomposed, even at once, is one folder', async () => {
  const names = ['ü/x/a.txt', 'u\u0308/x/a.txt', 'ü/x/a.txt', 'u\u0308/x/a.txt'];
  const files = await Promise.all(names.map((name, n) => stored(name, `file ${n}`)));
  expect(files.map((file) => file.originalName)).toEqual(names);
  expect(new Set(files.map((file) => file.path.split(file.id)[1])).size).toBe(1);
  for (const [n, file] of files.entries()) expect((await send(file.url)).bytes.toString()).toBe(`file ${n}`);
  expect((await stowage.blobs()).filter((key) => key.includes('.txt'))).toEqual([]);
});
