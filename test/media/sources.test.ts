import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { be, bmp, bytes, ico, pdfOf } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { accessUrl, asHeic, inspect, madeBy, pictureAt, quarters, UPRIGHT } from '../support/pictures.ts';
import { findProgram, hasPrograms } from '../support/services/programs.ts';
import { useStowage } from '../support/stowage.ts';

const SAMPLES = process.env.STOWAGE_SAMPLES_DIR ?? '';
const stowage = useStowage({ env: { STOWAGE_FFMPEG: findProgram('ffmpeg') } });
let owner: Dashboard;
let library: Library;
beforeAll(async () => {
  owner = await newOwner(stowage);
  library = await Library.create(owner);
  await owner.patch(`/projects/${library.projectId}`, { extraExtensions: ['tif'] });
});

type File = { fileId: string; url: string };
const urlOf = async (name: string, content: Buffer | string, query = 'format=png') =>
  accessUrl(library.client, await library.upload(name, content), query);
const infoOf = async ({ fileId }: File) => (await library.client.get(`/files/${fileId}/info`)).body.info;
const svg = (body: string) => `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">${body}</svg>`;
const stream = (text: string, entries = '') =>
  `<< /Length ${text.length} ${entries} >>\nstream\n${text}\nendstream`;

function pdfWith(pages: string[], { catalogue = '', trailer = '' } = {}) {
  const kids = pages.map((_, at) => `${3 + 2 * at} 0 R`).join(' ');
  const objects = pages.flatMap((content, at) => [
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Contents ${4 + 2 * at} 0 R >>`,
    content,
  ]);
  const head = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogue} >>`,
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} >>`,
  ];
  return pdfOf([...head, ...objects], trailer);
}
const RED_PAGE = '0.784 0.235 0.157 rg 0 0 200 100 re f';

/** How the pixels lie in a file of each EXIF orientation, as the corners of the upright picture. */
const STORED = ['0123', '1032', '3210', '2301', '0213', '1302', '3120', '2031'];

test.each([1, 2, 3, 4, 5, 6, 7, 8])('EXIF orientation %i comes out upright', async (orientation) => {
  const upright = await quarters(2, 2).raw().toBuffer();
  const corners = [...STORED[orientation - 1]].map((corner) =>
    upright.subarray(+corner * 3, +corner * 3 + 3),
  );
  const [width, height] = orientation > 4 ? [200, 400] : [400, 200];
  const photo = await sharp(Buffer.concat(corners), { raw: { width: 2, height: 2, channels: 3 } })
    .resize(width, height, { fit: 'fill', kernel: 'nearest' })
    .withMetadata({ orientation })
    .jpeg()
    .toBuffer();
  const file = await library.upload('a.jpg', photo, { isPublic: true });
  const picture = await pictureAt(`${file.url}?width=128`);
  expect(picture).toMatchObject({ width: 128, height: 64, corners: UPRIGHT });
  expect([picture.orientation, picture.exif, picture.icc]).toEqual([undefined, undefined, undefined]);
  expect(await infoOf(file)).toMatchObject({ width: 400, height: 200 });
});

test('Display P3 and CMYK become sRGB', async () => {
  const wide = await quarters().withIccProfile('p3').jpeg().toBuffer();
  expect((await inspect(wide)).corners).not.toEqual(UPRIGHT);
  expect(await pictureAt(await urlOf('p3.jpg', wide))).toMatchObject({ corners: UPRIGHT, hasProfile: false });
  const print = await quarters().withIccProfile('cmyk').jpeg().toBuffer();
  // Inks cannot give the whole of that blue.
  expect(await inspect((await send(await urlOf('cmyk.jpg', print))).bytes, 55)).toMatchObject({
    space: 'srgb',
    corners: UPRIGHT,
  });
});

test('TIFF, BMP, ICO, SVG and a JPEG that ends early give pictures', async () => {
  const whole = await quarters(1600, 800).jpeg().toBuffer();
  expect((await pictureAt(await urlOf('a.tif', await quarters().tiff().toBuffer()))).corners).toEqual(
    UPRIGHT,
  );
  expect((await pictureAt(await urlOf('a.bmp', bmp()))).corners[0]).toBe('42,111,151');
  expect(await pictureAt(await urlOf('a.ico', ico()))).toMatchObject({ width: 16, height: 16 });
  const drawing = svg('<rect width="20" height="20" fill="rgb(200,60,40)"/>');
  expect((await pictureAt(await urlOf('a.svg', drawing))).corners).toEqual(['red', 'white', 'red', 'white']);
  expect((await pictureAt(await urlOf('a.jpg', whole.subarray(0, -2)))).corners).toEqual(UPRIGHT);
  const half = await pictureAt(await urlOf('a.jpg', whole.subarray(0, whole.length / 2)));
  expect(half.corners.slice(0, 2)).toEqual(['red', 'green']);
});

test('a JPEG of 200 megapixels gives a picture', async () => {
  const photo = await quarters(64, 48).jpeg().toBuffer();
  // Only the header grows. A decoder fills in the rest, at the full cost.
  be(2, 12_240, 16_320).copy(photo, photo.indexOf(bytes([0xff, 0xc0])) + 5);
  expect(await pictureAt(await urlOf('a.jpg', photo, 'width=1200'))).toMatchObject({
    width: 1200,
    height: 900,
  });
});

test.each(['gif', 'webp'] as const)(
  'an animated .%s stays animated, but for its thumbnail',
  async (format) => {
    const frames = await Promise.all([0, 180].map((angle) => quarters().rotate(angle).png().toBuffer()));
    const animation = await sharp(frames, { join: { animated: true } })
      .toFormat(format, { delay: [70, 200] })
      .toBuffer();
    const { url } = await library.upload(`a.${format}`, animation, { isPublic: true });
    const moving = { width: 64, height: 32, pages: 2, delay: [70, 200] };
    expect(await pictureAt(`${url}?width=64`, 'image/avif,image/webp')).toMatchObject({
      ...moving,
      format: 'webp',
    });
    expect(await pictureAt(`${url}?width=64`)).toMatchObject({ ...moving, format: 'gif' });
    expect((await pictureAt(`${url}?variant=thumb_64`)).pages).toBeUndefined();
  },
);

test('a PDF gives each of its pages, or says why not', async () => {
  const file = await library.upload('a.pdf', pdfWith([stream(''), stream(RED_PAGE)]), { isPublic: true });
  const page = (number: number) => accessUrl(library.client, file, `width=800&page=${number}`);
  expect(await infoOf(file)).toEqual({ width: 200, height: 100, pages: 2, thumbhash: expect.any(String) });
  expect((await pictureAt(`${file.url}?width=64`)).corners[0]).toBe('white');
  expect(await pictureAt(await page(2))).toMatchObject({ width: 800, corners: Array(4).fill('red') });
  expectError(await send(await page(3)), 400, 'VALIDATION_ERROR', /2 pages, so there is no page 3/);

  const key = `<${'ab'.repeat(32)}>`;
  const trailer = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  expectError(
    await send(await urlOf('a.pdf', pdfWith([stream('')], { trailer }))),
    400,
    'VALIDATION_ERROR',
    /password/,
  );
});

describe.skipIf(!hasPrograms('ffmpeg', 'exiftool', 'heif-enc'))('with other programs', () => {
  const film = async (options = '') =>
    madeBy(
      `ffmpeg -loop 1 -i in.jpg -t 3 -r 2 -pix_fmt yuv420p ${options}out.mp4`,
      await quarters().jpeg().toBuffer(),
    );

  test('a HEIC in Display P3 comes out in sRGB', async () => {
    const file = await library.upload(
      'a.heic',
      asHeic(await quarters().withIccProfile('p3').jpeg().toBuffer()),
      { isPublic: true },
    );
    expect(await pictureAt(`${file.url}?width=128`)).toMatchObject({ width: 128, corners: UPRIGHT });
  });

  test('a HEIC that is stored on its side, as phones do, comes out upright', async () => {
    const heic = asHeic(await quarters(512, 256).rotate(90).jpeg().toBuffer());
    // An optional box makes way for the one that says "a quarter turn to the left".
    heic.write('irot\x01', heic.indexOf('pixi'), 'latin1');
    const file = await library.upload('a.heic', heic, { isPublic: true });
    expect(await pictureAt(`${file.url}?width=128`)).toMatchObject({
      width: 128,
      height: 64,
      corners: UPRIGHT,
    });
    expect(await infoOf(file)).toMatchObject({ width: 512, height: 256 });
  });

  test('a video has a poster, and recordings have a duration', async () => {
    const file = await library.upload('a.mp4', await film(), { isPublic: true });
    expect(await infoOf(file)).toMatchObject({
      width: 400,
      height: 200,
      durationSeconds: 3,
      hasLocation: false,
    });
    expect((await pictureAt(`${file.url}?variant=thumb_160`)).corners).toEqual(UPRIGHT);
    const sound = await library.upload('a.wav', madeBy('ffmpeg -f lavfi -i sine=duration=2 out.wav'));
    expect(await infoOf(sound)).toEqual({ durationSeconds: 2 });
  });

  test('an animated AVIF gives its first frame', async () => {
    const avif = madeBy(
      'ffmpeg -loop 1 -i in.jpg -t 1 -r 2 -cpu-used 8 out.avif',
      await quarters(64, 32).jpeg().toBuffer(),
    );
    expect(avif.toString('latin1', 8, 12)).toBe('avis');
    expect(await pictureAt(await urlOf('a.avif', avif))).toMatchObject({ width: 64, height: 32 });
  });

  test('no location is at any public URL, with transform or with stripPublicImages', async () => {
    const tags =
      '-GPSLatitude=48.1 -GPSLatitudeRef=N -GPSLongitude=11.5 -GPSLongitudeRef=E -XMP:GPSLatitude=48.1 -IPTC:City=Munich';
    const jpeg = madeBy(`exiftool ${tags} in.jpg -o out.jpg`, await quarters().jpeg().toBuffer());
    const locationIn = (input: Buffer) =>
      String(execFileSync('exiftool', ['-a', '-gps*', '-city', '-'], { input }));
    const stripping = await Library.create(owner);
    const ordinary = await library.upload('plain.jpg', await quarters().jpeg().toBuffer());

    for (const [name, photo] of [
      ['a.jpg', jpeg],
      ['a.heic', asHeic(jpeg)],
    ] as const) {
      await owner.patch(`/projects/${stripping.projectId}`, { stripPublicImages: false });
      const kept = await stripping.upload(name, photo, { isPublic: true });
      const located = async () =>
        (await owner.post('/files/with-location', { fileIds: [kept.fileId, ordinary.fileId] })).body;
      expect(locationIn((await send(kept.url)).bytes)).toContain('48 deg');
      expect(await located()).toEqual({ fileIds: [kept.fileId], exposedIds: [kept.fileId] });
      expect(await infoOf(kept)).toEqual({
        width: 400,
        height: 200,
        hasLocation: true,
        thumbhash: expect.any(String),
      });

      await owner.patch(`/projects/${stripping.projectId}`, { stripPublicImages: true });
      const cleaned = await library.upload(name, photo, { isPublic: true, transform: {}, analyze: true });
      expect(cleaned).toMatchObject({ name: 'a.jpg', info: { hasLocation: false } });
      expect(await located()).toEqual({ fileIds: [kept.fileId], exposedIds: [] });
      for (const { url } of [kept, cleaned]) {
        const copy = await pictureAt(url);
        expect(copy).toMatchObject({ format: 'jpeg', width: 400, height: 200, corners: UPRIGHT });
        expect((await send(`${url}?download=true&variant=original`)).bytes).toEqual(copy.bytes);
        for (const query of ['', '?width=640', '?variant=thumb_64'])
          expect(locationIn((await send(url + query)).bytes), name + query).toBe('');
      }
      expect((await send(await accessUrl(library.client, kept, 'signed=true'))).bytes).toEqual(photo);
    }
    const cutShort = await library.upload('a.jpg', jpeg.subarray(0, jpeg.lastIndexOf(bytes([0xff, 0xc0]))));
    expect(
      (await owner.post('/files/with-location', { fileIds: [cutShort.fileId] })).body.fileIds,
    ).toHaveLength(1);
    const video = await stripping.upload('a.mp4', await film('-metadata location=+48.1+011.5/ '));
    expect(
      (await owner.post('/files/with-location', { fileIds: [video.fileId] })).body.exposedIds,
    ).toHaveLength(1);
  });

  test('an SVG, a PDF or a video that names a local file or a URL gets neither read', async () => {
    const asked: unknown[] = [];
    const server = createServer((request, response) => response.end(String(asked.push(request.url))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a`;
    const local = (name: string, content: Buffer | string) => {
      writeFileSync(join(stowage.scratch, name), content);
      return join(stowage.scratch, name);
    };
    const red = '<rect xmlns="http://www.w3.org/2000/svg" id="a" width="40" height="20" fill="red"/>';
    const [image, drawing] = [local('a.png', await quarters().png().toBuffer()), local('a.svg', svg(red))];
    // Files in the store can be named by a relative path too.
    await library.upload('neighbour.png', await quarters(44, 22).png().toBuffer());
    const neighbours = (await library.blobKeys()).slice(-3).map((key) => key.split('/')[2]);

    const naming = (target: string) => `<image href="${target}" width="40" height="20"/>`;
    const files: [string, Buffer | string][] = [
      ['a.svg', svg([image, `file://${image}`, url, ...neighbours].map(naming).join(''))],
      [
        'a.svg',
        svg(`<use href="file://${drawing}#a"/><use href="${url}#a"/><style>@import "${url}";</style>`),
      ],
      ['a.svg', svg(`<include xmlns="http://www.w3.org/2001/XInclude" href="file://${drawing}"/>`)],
      [
        'a.svg',
        `<!DOCTYPE svg SYSTEM "${url}" [<!ENTITY a SYSTEM "file://${local('a.xml', red)}">]>${svg('&a;')}`,
      ],
      [
        'a.pdf',
        pdfWith(
          [stream('', `/F (${local('page', RED_PAGE)})`), stream('', `/F << /FS /URL /F (${url}) >>`)],
          {
            catalogue: `/OpenAction << /S /URI /URI (${url}) >>`,
          },
        ),
      ],
    ];
    for (const [name, content] of files) {
      const reply = await send(await urlOf(name, content));
      if (reply.status === 200) expect((await inspect(reply.bytes)).corners).toEqual(Array(4).fill('white'));
      else expect([reply.status, String(content)]).toEqual([400, expect.stringContaining('<!ENTITY')]);
    }

    // QuickTime lets a track keep its frames elsewhere. This one names a copy of itself, where they would be found.
    const movie = await film();
    for (const target of [`file://${local('a.mp4', movie)}`, url]) {
      const reply = await send(await urlOf('a.mp4', withFramesAt(movie, target)));
      expectError(reply, 400, 'VALIDATION_ERROR', /no frame/);
    }
    expect(asked).toEqual([]);
  });
});

/** Blanks a movie's own frames, and makes its data reference name the target. Its `moov` box must come last. */
function withFramesAt(movie: Buffer, target: string) {
  const [copy, address] = [Buffer.from(movie), bytes(target, [0])];
  const boxAt = (type: string) => movie.lastIndexOf(type) - 4;
  copy.fill(0, boxAt('mdat') + 8, boxAt('moov'));
  for (const at of ['moov', 'trak', 'mdia', 'minf', 'dinf', 'dref', 'url '].map(boxAt))
    copy.writeUInt32BE(copy.readUInt32BE(at) + address.length, at);
  const end = boxAt('url ') + 12;
  return bytes(copy.subarray(0, end - 4), be(4, 0), address, copy.subarray(end));
}

test.skipIf(!SAMPLES)(
  'every image and PDF in STOWAGE_SAMPLES_DIR gives a picture, or a true cause',
  async () => {
    for (const extension of 'jpg jpeg png webp gif avif heic heif bmp ico svg pdf'.split(' ')) {
      for (const name of readdirSync(join(SAMPLES, extension))) {
        const reply = await send(await urlOf(name, readFileSync(join(SAMPLES, extension, name)), 'width=64'));
        if (reply.status === 200) expect((await inspect(reply.bytes)).width).toBeLessThanOrEqual(64);
        else expect(reply.body.message, name).toMatch(/protected by a password|SVG has no size/);
      }
    }
  },
);
