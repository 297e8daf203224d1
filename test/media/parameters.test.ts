import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { pdf } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { accessUrl, pictureAt, quarters, UPRIGHT } from '../support/pictures.ts';
import { useStowage } from '../support/stowage.ts';
import { DAY, sha256 } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

const stowage = useStowage({ movableClock: true });
const jpeg = await quarters().jpeg({ quality: 95 }).toBuffer();
const imagePresets = { card: { width: 60, height: 60, fit: 'cover', gravity: 'left', format: 'png' } };
let owner: Dashboard;
let library: Library;
let secret: { fileId: string; url: string };
let shown: typeof secret;
beforeAll(async () => {
  owner = await newOwner(stowage);
  library = await Library.create(owner);
  await owner.patch(`/projects/${library.projectId}`, { imagePresets });
  secret = await library.upload('secret.jpg', jpeg);
  shown = await library.upload('shown.jpg', jpeg, { isPublic: true });
});

const urlOf = (file: typeof secret, query: string) => accessUrl(library.client, file, query);
const access = (file: typeof secret, query: string) =>
  library.client.get(`/files/${file.fileId}/access?${query}`);

test.each([
  ['width=100', 100, 50, UPRIGHT],
  ['height=100', 200, 100, UPRIGHT],
  ['width=100&height=100', 100, 50, UPRIGHT],
  ['width=4096', 400, 200, UPRIGHT],
  ['width=100&height=100&fit=cover', 100, 100, UPRIGHT],
  ['width=1000&height=1000&fit=cover', 200, 200, UPRIGHT],
  ['width=100&height=100&fit=cover&gravity=left', 100, 100, ['red', 'red', 'blue', 'blue']],
  ['width=100&height=100&fit=cover&gravity=right', 100, 100, ['green', 'green', 'white', 'white']],
  ['width=200&height=40&fit=cover&gravity=top', 200, 40, ['red', 'green', 'red', 'green']],
  ['width=200&height=40&fit=cover&gravity=bottom', 200, 40, ['blue', 'white', 'blue', 'white']],
  ['preset=card', 60, 60, ['red', 'red', 'blue', 'blue']],
  ['preset=card&gravity=right', 60, 60, ['green', 'green', 'white', 'white']],
])('%s gives %i × %i', async (query, width, height, corners) => {
  expect(await pictureAt(await urlOf(secret, query))).toMatchObject({ width, height, corners });
});

test('gravity=attention keeps the part that has something in it', async () => {
  const offCentre = await quarters(100, 100).extend({ left: 300, background: '#888' }).png().toBuffer();
  const url = await urlOf(
    await library.upload('a.png', offCentre),
    'width=100&height=100&fit=cover&gravity=attention',
  );
  expect((await pictureAt(url)).corners).toEqual(expect.arrayContaining([expect.stringMatching(/^[a-z]+$/)]));
});

test('format is followed, and auto goes by Accept', async () => {
  for (const format of ['jpeg', 'png', 'webp', 'avif']) {
    const { headers, mediaType } = await pictureAt(
      await urlOf(secret, `width=50&format=${format}`),
      'image/webp',
    );
    expect([headers.get('content-type'), mediaType, headers.get('vary')]).toEqual([
      `image/${format}`,
      `image/${format}`,
      null,
    ]);
  }
  const url = await urlOf(secret, 'width=50');
  for (const [accept, extension] of [
    ['*/*', 'jpg'],
    ['image/avif,image/webp,image/*;q=0.8', 'webp'],
    ['image/avif', 'avif'],
    ['image/webp;q=0', 'jpg'],
  ]) {
    expect(Object.fromEntries((await pictureAt(url, accept)).headers), accept).toMatchObject({
      'content-disposition': `inline; filename=secret.${extension}`,
      'cache-control': 'private, no-cache',
      vary: 'Accept',
    });
  }
});

test('a lower quality is smaller, and transparency is kept where the format allows', async () => {
  const [low, high] = await Promise.all([1, 100].map(async (q) => send(await urlOf(secret, `quality=${q}`))));
  expect(low.bytes.length).toBeLessThan(high.bytes.length);
  const clear = await library.upload('clear.png', await quarters().ensureAlpha(0).png().toBuffer());
  expect(await pictureAt(await urlOf(clear, 'width=50'))).toMatchObject({ format: 'png', hasAlpha: true });
  expect((await pictureAt(await urlOf(clear, 'format=jpeg'))).corners).toEqual(Array(4).fill('white'));
});

test.each([
  ['width=0', /1 to 4,096/],
  ['height=4097', /1 to 4,096/],
  ['width=1.5', /whole number/],
  ['quality=101', /1 to 100/],
  ['fit=fill', /fit/],
  ['format=bmp', /format/],
  ['preset=constructor', /no preset named "constructor"/],
  ['variant=thumb_64&width=10', /not both/],
])('%s is a 400', async (query, message) => {
  expectError(await access(secret, query), 400, 'VALIDATION_ERROR', message);
});

test('a signed URL grants its own picture and no other, nor the original', async () => {
  const url = await urlOf(secret, 'width=10');
  for (const altered of [
    url.replace('width=10', 'width=11'),
    url.replace('width=10&', ''),
    url.replace('width=10', 'download=false%0Awidth=10'),
    url.replace('width=10', 'epoch=width=10'),
    `${url}&height=5`,
    `${secret.url}&width=10`,
  ])
    expectError(await send(altered), 403, 'FORBIDDEN', /signature/);
});

test('a public URL takes a preset or a width alone, and needs a signature for the rest', async () => {
  for (const [asked, width] of [
    [1, 16],
    [16, 16],
    [17, 32],
    [130, 256],
    [4096, 400],
  ])
    expect((await pictureAt(`${shown.url}?width=${asked}`)).width).toBe(width);
  const { width, headers } = await pictureAt(`${shown.url}?preset=card&download=true`);
  expect([width, headers.get('cache-control')]).toEqual([60, 'public, max-age=300']);
  expect(await urlOf(shown, 'preset=card')).toBe(`${shown.url}?preset=card`);
  for (const query of ['height=16', 'width=16&quality=50', 'preset=card&width=16', 'format=png&signature=x'])
    expectError(await send(`${shown.url}?${query}`), 403, 'FORBIDDEN', /needs a signature.*a width alone/);
  expectError(await send(`${shown.url}?preset=other`), 400, 'VALIDATION_ERROR', /no preset/);
  expectError(await send(`${shown.url}?width=wide`), 400, 'VALIDATION_ERROR', /whole number/);
});

test("other files' URLs ignore these names, and have no picture", async () => {
  const text = await library.upload('a.txt', 'hello', { isPublic: true });
  const document = await library.upload('a.pdf', pdf());
  expect(String((await send(`${text.url}?format=csv&width=1`)).bytes)).toBe('hello');
  expect((await send(`${document.url}&page=2`)).bytes).toEqual(pdf());
  expectError(await access(text, 'width=10'), 400, 'VALIDATION_ERROR', /None can be made of a .txt/);
  expect((await library.client.get(`/files/${text.fileId}/info`)).body).toEqual({ info: {} });
});

test('info is worked out on first use, and the record then has it', async () => {
  const path = `/files/${secret.fileId}`;
  expect((await library.client.get(path)).body.file).not.toHaveProperty('info');
  const { info } = (await library.client.get(`${path}/info`)).body;
  expect(info).toEqual({ width: 400, height: 200, hasLocation: false, thumbhash: expect.any(String) });
  const { thumbHashToApproximateAspectRatio } = await import('thumbhash');
  expect(thumbHashToApproximateAspectRatio(Buffer.from(info.thumbhash, 'base64'))).toBeGreaterThan(1.5);
  expect((await library.client.get(path)).body.file.info).toEqual(info);
  expectError(
    await (await stowage.key(library.client, '--permission', 'files.write')).get(`${path}/info`),
    403,
    'FORBIDDEN',
  );
});

test('transform and analyze make the stored file, its info and its event', async () => {
  const { receiver } = await addEndpoint(owner);
  const options = { transform: { preset: 'card', width: 80, height: 80 }, analyze: true };
  const asParts = { transform: JSON.stringify(options.transform), analyze: 'true' };
  for (const { session, file } of [
    await library.client.upload('trip/Photo.JPG', jpeg, { ...options, sha256: sha256(jpeg) }),
    await library.client.uploadDirect('trip/Photo.JPG', jpeg, asParts),
  ]) {
    const { bytes, format } = await pictureAt(file.url);
    const result = {
      name: 'Photo.png',
      mimeType: 'image/png',
      sizeBytes: bytes.length,
      info: { width: 80, height: 80 },
    };
    expect([format, session.expectedSize]).toEqual(['png', jpeg.length]);
    expect(file).toMatchObject({ ...result, path: expect.stringMatching(/trip\/Photo.png$/) });
    expect((await receiver.event('file.uploaded', { fileId: file.fileId })).data).toMatchObject(result);
    expect((await library.client.get(`/files/${file.fileId}`)).body.file).toMatchObject({
      originalName: 'trip/Photo.JPG',
      sha256: sha256(bytes),
    });
  }
});

test.each(['jpeg', 'png', 'webp', 'gif', 'avif'] as const)(
  'transform: {} keeps the size and format of a .%s',
  async (format) => {
    const file = await library.upload(
      `a.${format}`,
      await sharp(jpeg).resize(40).toFormat(format).toBuffer(),
      { transform: {} },
    );
    expect(file.name).toBe(`a.${format}`);
    expect(await pictureAt(file.url)).toMatchObject({ mediaType: `image/${format}`, width: 40, height: 20 });
  },
);

test('transform refuses another kind of file and fails a broken image, which analyze lets pass', async () => {
  const { client } = library;
  for (const reply of [
    await client.createSession({ filename: 'a.pdf', transform: {} }),
    await client.direct([['a.txt', 'hello']], { transform: '{}' }),
  ])
    expectError(reply, 400, 'VALIDATION_ERROR', /not an image/);
  expectError(
    await client.createSession({ filename: 'a.jpg', transform: { widht: 1 } }),
    400,
    'VALIDATION_ERROR',
    /widht/,
  );
  const broken = jpeg.subarray(0, 100);
  expect((await client.upload('a.jpg', broken, { transform: {} })).session.failureReason).toMatch(
    /^content_mismatch: .*damaged/,
  );
  expect((await library.upload('a.jpg', broken, { analyze: true })).info).toEqual({});
});

test('a picture signed for a public file does not expire, and ends when the file is private', async () => {
  const { access: granted } = (await access(shown, 'width=33&format=png')).body;
  const expiring = (await access(shown, 'signed=true')).body.access;
  expect([granted, expiring]).toMatchObject([
    { accessType: 'cdn_public', expiresIn: null },
    { accessType: 'cdn', expiresIn: 300 },
  ]);
  await stowage.advanceClock(DAY);
  expect((await pictureAt(granted.url)).width).toBe(33);
  expectError(await send(expiring.url), 410, 'EXPIRED');
  expectError(await send(granted.url.replace('width=33', 'width=34')), 403, 'FORBIDDEN');
  await owner.patch(`/files/${shown.fileId}`, { isPublic: false });
  expectError(await send(granted.url), 404, 'NOT_FOUND');
});
