import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { fixtureFor, jpeg, noise, png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { accessUrl, pictureAt } from '../support/pictures.ts';
import { filesUnder, tamperWithBlob } from '../support/stack.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB } from '../support/values.ts';

const stowage = useStowage({ env: { STOWAGE_IMAGE_CACHE_BYTES: '1MiB' } });
const grain = () => sharp(noise(300 * 300 * 3, 1), { raw: { width: 300, height: 300, channels: 3 } });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const access = (fileId: string, variant = 'thumb_160') =>
  owner.client.get(`/files/${fileId}/access?variant=${variant}`);

async function thumbnail(fileId: string, variant?: string) {
  const { status, body } = await access(fileId, variant);
  expect(status, body.message).toBe(200);
  const reply = await send(body.access.url);
  return { ...reply, url: body.access.url, image: await sharp(reply.bytes).metadata() };
}

test('each size is made on first request, stored once, and served like a file', async () => {
  const library = await Library.create(owner);
  const { fileId, url } = await library.upload('wide.png', png(800, 400));
  expect(await library.blobKeys()).toHaveLength(1);
  for (const size of [64, 160, 320]) {
    const racers = await Promise.all([1, 2, 3].map(() => thumbnail(fileId, `thumb_${size}`)));
    for (const { image } of racers)
      expect(image).toMatchObject({ format: 'webp', width: size, height: size / 2 });
  }
  await expect.poll(async () => (await stowage.blobs()).sort()).toEqual((await library.blobKeys()).sort());
  expect(await library.blobKeys()).toHaveLength(4);

  const made = await thumbnail(fileId);
  expect((await send(made.url)).bytes).toEqual(made.bytes);
  expect((await send(made.url, { headers: { range: 'bytes=2-5' } })).bytes).toEqual(
    made.bytes.subarray(2, 6),
  );
  expect(Object.fromEntries(made.headers)).toMatchObject({
    'content-type': 'image/webp',
    'content-disposition': 'inline; filename=wide.webp',
  });
  expect((await send(made.url, { headers: { 'if-none-match': `${made.headers.get('etag')}` } })).status).toBe(
    304,
  );
  expectError(await send(made.url.replace('variant=thumb_160&', '')), 403, 'FORBIDDEN');
  expect((await send(url)).bytes).toEqual(png(800, 400));
});

test('a photograph comes out upright and without its metadata', async () => {
  const leftHalfBlack = sharp({
    create: { width: 200, height: 200, channels: 3, background: '#000' },
  }).extend({ right: 200, background: '#fff' });
  const photo = await leftHalfBlack
    .withExif({ IFD0: { Copyright: 'private-note' } })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  expect(photo.includes('private-note')).toBe(true);
  const { image, bytes } = await thumbnail((await owner.client.upload('photo.jpg', photo)).file.fileId);
  expect([image.width, image.height, image.exif, image.icc, image.xmp]).toEqual([
    80,
    160,
    undefined,
    undefined,
    undefined,
  ]);
  const pixels = await sharp(bytes).greyscale().raw().toBuffer();
  expect([pixels[79] < 20, pixels[159 * 80] > 235]).toEqual([true, true]);
});

test.each(['jpeg', 'png', 'webp', 'gif', 'avif'] as const)(
  'a small .%s has one, and is not enlarged',
  async (format) => {
    const { file } = await owner.client.upload(
      `a.${format}`,
      await sharp(png(20, 10)).toFormat(format).toBuffer(),
    );
    expect((await thumbnail(file.fileId)).image).toMatchObject({ width: 20, height: 10 });
  },
);

test.each(['txt', 'mp3', 'mp4', 'psd'] as const)('a .%s has none', async (extension) => {
  const { file } = await owner.client.upload(`a.${extension}`, fixtureFor(extension), { isPublic: true });
  for (const reply of [
    await access(file.fileId),
    await send(`${file.url}?variant=thumb_64`),
    await owner.get(`/files/${file.fileId}/thumbnail`),
  ]) {
    expectError(reply, 400, 'VALIDATION_ERROR', /no thumbnail/);
  }
});

test('a damaged image is a 400, and its original is still served', async () => {
  const content = jpeg.subarray(0, 100);
  const { file } = await owner.client.upload('a.jpg', content, { isPublic: true });
  for (const reply of [await send(`${file.url}?variant=thumb_160`), await access(file.fileId)])
    expectError(reply, 400, 'VALIDATION_ERROR', /no thumbnail. It is damaged/);
  expect((await send(file.url)).bytes).toEqual(content);
});

test('the dashboard redirects to a signed thumbnail', async () => {
  const { fileId } = (await owner.client.upload('a.jpg', jpeg)).file;
  const { status, headers } = await owner.get(`/files/${fileId}/thumbnail?variant=thumb_64`);
  expect([status, headers.get('content-type')]).toEqual([200, 'image/webp']);
});

test('a deletion takes the thumbnails along, even those being made', async () => {
  const library = await Library.create(owner);
  const before = (await stowage.blobs()).sort();
  for (let round = 0; round < 6; round++) {
    const { fileId, url } = await library.upload('a.png', png(900, 900), { isPublic: true });
    const made = await thumbnail(fileId, 'thumb_64');
    const racers = ['thumb_160', 'thumb_320'].map((variant) => send(`${url}?variant=${variant}`));
    await library.client.delete(`/files/${fileId}`);
    for (const { status } of await Promise.all(racers)) expect([200, 404]).toContain(status);
    expectError(await send(made.url), 404, 'NOT_FOUND');
  }
  await expect.poll(async () => (await stowage.blobs()).sort()).toEqual(before);
});

test('a transform leaves only its result in the store, and may not outgrow the limits', async () => {
  const small = await grain().jpeg({ quality: 50 }).toBuffer();
  const before = await stowage.blobs();
  for (const [limit, cause] of [
    ['max-file-size', /^storage_error: .*the size limit is 100,000 bytes/],
    ['storage-bytes', /^storage_error: .*no room/],
  ] as const) {
    const client = await stowage.workspace({ limits: { [limit]: 100_000 } });
    const { session } = await client.upload('a.jpg', small, { transform: { format: 'png' } });
    expect(session.failureReason).toMatch(cause);
  }
  const library = await Library.create(owner);
  const { sizeBytes } = await library.upload('a.jpg', small, { transform: { width: 10 } });
  const expected = [...before, ...(await library.blobKeys())].sort();
  await expect.poll(async () => (await stowage.blobs()).sort()).toEqual(expected);
  expect(
    await stowage.sql(`select bytes from storage_totals where project_id = '${library.projectId}'`),
  ).toEqual([{ bytes: expect.toSatisfy((bytes) => Number(bytes) === sizeBytes) }]);
});

test('a picture that the store has lost is made again, and a backup leaves them all out', async () => {
  const library = await Library.create(owner);
  // Too large to be served from memory.
  const file = await library.upload('a.png', await grain().png().toBuffer());
  const url = await accessUrl(library.client, file, 'width=250');
  const { bytes } = await pictureAt(url);
  const [original, derivative] = await library.blobKeys();
  await tamperWithBlob(stowage.env, derivative);
  expect((await pictureAt(url)).bytes).toEqual(bytes);

  const backup = join(stowage.scratch, 'backup');
  await stowage.arrange(['backup', backup]);
  const isCopied = (key: string) => filesUnder(backup).some((path) => path.includes(key));
  expect([original, (await library.blobKeys())[1]].map(isCopied)).toEqual([true, false]);
});

test('a full cache gives up the oldest pictures of the workspace that holds most', async () => {
  const [content, greedy] = [await grain().png().toBuffer(), await stowage.workspace()];
  const held = async (where: string) =>
    (await stowage.sql(`select recipe, size_bytes from derivatives where ${where} order by used_at`)) as {
      recipe: string;
      size_bytes: number;
    }[];
  const ofOthers = await held('size_bytes > 0');
  const { file } = await greedy.upload('a.png', content);
  const urls = await Promise.all(
    [300, 299, 298, 297, 296, 295].map((width) => accessUrl(greedy, file, `width=${width}`)),
  );
  for (const url of urls) await pictureAt(url);

  const total = async () => (await held('true')).reduce((sum, row) => sum + Number(row.size_bytes), 0);
  await expect.poll(total).toBeLessThanOrEqual(MIB);
  const kept = (await held(`file_id = '${file.fileId}'`)).map((row) =>
    Number.parseInt(row.recipe.slice(6), 10),
  );
  expect([kept.includes(300), kept.includes(295)]).toEqual([false, true]);
  expect(await held(`size_bytes > 0 and file_id <> '${file.fileId}'`)).toEqual(ofOthers);
  expect((await pictureAt(urls[0])).width).toBe(300);
});
