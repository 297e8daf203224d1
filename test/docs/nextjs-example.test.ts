// Next is no dependency of Stowage's, so the example has its own: npm ci --prefix examples/nextjs
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fixtureFor } from '../fixtures/index.ts';
import { createScratchProject, ROOT, type ScratchProject } from '../sdk/scratch-project.ts';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { codeBlocks } from './code-blocks.ts';

const EXAMPLE = join(ROOT, 'examples/nextjs');
const hasNext =
  existsSync(join(EXAMPLE, 'node_modules/next')) || process.env.STOWAGE_REQUIRE_SERVICES === '1';
const read = (file: string) => readFileSync(join(EXAMPLE, file), 'utf8');
const sources = () =>
  execFileSync('git', ['ls-files', '-co', '--exclude-standard'], { cwd: EXAMPLE, encoding: 'utf8' })
    .trim()
    .split('\n');

test('the upload code of examples/nextjs, server and page together, is under 40 lines', () => {
  const texts = sources()
    .filter((file) => /\.tsx?$/.test(file))
    .map(read);
  const isUploadFile = (text) =>
    /stowage-sdk\/(router|browser)|createUploadComponents|router\.handler/.test(text);
  const whole = texts.filter(isUploadFile);
  const uses = texts
    .filter((text) => !isUploadFile(text))
    .flatMap((text) => text.match(/^.*\bUpload\b.*$/gm) ?? []);
  expect([whole.length, uses.length]).toEqual([3, 4]);
  expect(
    [
      ...whole
        .join('')
        .split('\n')
        .filter((line) => line.trim()),
      ...uses,
    ].length,
  ).toBeLessThan(40);
});

/** A house under a sky, with a phone's note of where it stands. */
async function photo(name: string, width: number, height: number, sky: string) {
  const scene = `<svg width="${width}" height="${height}" viewBox="0 0 40 30" preserveAspectRatio="xMidYMid slice">
    <path d="M0 0h40v30H0z" fill="${sky}"/><path d="M0 22h40v8H0z" fill="#6a9a5b"/><path d="M13 14h14v10H13z" fill="#f4ead8"/>
    <path d="M11 14l9-7 9 7zM19 18h3v6h-3z" fill="#a8503c"/></svg>`;
  const place = {
    GPSLatitudeRef: 'N',
    GPSLatitude: '51/1 30/1 0/1',
    GPSLongitudeRef: 'W',
    GPSLongitude: '0/1 7/1 0/1',
  };
  const buffer = await sharp(Buffer.from(scene)).withExif({ IFD3: place }).jpeg().toBuffer();
  expect((await sharp(buffer).metadata()).exif).toBeDefined();
  return { name, mimeType: 'image/jpeg', buffer };
}

async function choose(page: Page, button: string, files) {
  // The hint comes from the router, so by then the page has come to life.
  await page
    .getByText(/up to 20 MB/)
    .nth(2)
    .waitFor();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: button }).click();
  await (await chooser).setFiles(files);
}

const loadedPictures = (page: Page) =>
  page.$$eval('img:is(.photo, .avatar, .page)', (images) =>
    images.filter((image) => image.complete && image.naturalWidth > 0).map((image) => image.currentSrc),
  );

describe.skipIf(!hasBrowser || !hasNext)('examples/nextjs', { timeout: 300_000 }, () => {
  const server = useStowage();
  const openPage = useBrowser();
  let project: ScratchProject;

  beforeAll(async () => {
    // Next refuses a linked node_modules. On the checkout's own disk, a copy can be made of hard links.
    mkdirSync(join(ROOT, '.cache'), { recursive: true });
    project = await createScratchProject(server, { NEXT_TELEMETRY_DISABLED: '1' }, join(ROOT, '.cache'));
    for (const file of sources()) cpSync(join(EXAMPLE, file), join(project.path, file));
    await project.sh(
      `rm -r node_modules && cp -al "${EXAMPLE}/node_modules" . && rm -rf node_modules/{stowage-sdk,.package-lock.json}`,
    );
    const [install] = codeBlocks(read('README.md'))[0].code.split('\n');
    await project.sh(install.replace('http://localhost:4000', server.url));
    // With none of Stowage's settings, as in a build pipeline.
    await project.sh('npm run build');
  }, 600_000);
  afterAll(() => project?.remove());

  test('a seller fills a listing, and a buyer sees its public part', async () => {
    const { apiKey, projectId } = server.first;
    const { url } = await project.serve('node_modules/next/dist/bin/next start --hostname 127.0.0.1', {
      STOWAGE_URL: server.url,
      STOWAGE_API_KEY: apiKey,
      STOWAGE_PROJECT_ID: projectId,
    });
    await server.arrange(['projects', 'create', '--name', 'Another']);
    await server.arrange(['projects', 'update', projectId, '--add-origin', url]);

    const seller = await openPage();
    await seller.goto(url);
    await choose(seller, 'Add photos', [
      await photo('front.jpg', 1600, 1200, '#9cc9ea'),
      await photo('upright.jpg', 900, 1200, '#f3c9a0'),
      await photo('wide.jpg', 1600, 900, '#51608f'),
    ]);
    await choose(seller, 'Add a picture', await photo('me.jpg', 600, 400, '#d9b8e0'));
    await choose(seller, 'Add a report', { name: 'Survey <b>.pdf', mimeType: '', buffer: fixtureFor('pdf') });
    await expect.poll(() => loadedPictures(seller)).toHaveLength(5);
    await expectAccessibleEverywhere(seller, 'nextjs-seller');

    const report = url + (await seller.getByRole('link', { name: 'Survey <b>.pdf' }).getAttribute('href'));
    expect(await (await seller.request.get(report)).body()).toEqual(fixtureFor('pdf'));
    expect((await send(`${server.url}/v1/public/${report.split('/').at(-1)}`)).status).toBe(404);

    const buyer = await openPage({ viewport: PHONE });
    await buyer.request.get(url);
    for (const path of [report, `${report}?preview`])
      expect((await buyer.request.get(path)).status()).toBe(404);
    await expectSteadyGallery(
      buyer,
      url + (await seller.getByRole('link', { name: 'See it as a buyer' }).getAttribute('href')),
    );
    expect(await buyer.content()).not.toContain('Survey');
    await expectAccessible(buyer);

    const originals = await buyer.$$eval('img', (images) => images.map((image) => image.src));
    const stored = await Promise.all(
      originals.map(async (original) => sharp((await send(original)).bytes).metadata()),
    );
    expect(stored.map(({ exif }) => exif)).toEqual(Array(4).fill(undefined));
    expect(stored.at(-1)).toMatchObject({ width: 256, height: 256 });

    await choose(seller, 'Change picture', await photo('new.jpg', 300, 300, '#fff'));
    await seller.getByRole('button', { name: 'Remove' }).first().click();
    for (const gone of [originals[0], originals[3]])
      await expect.poll(async () => (await send(gone)).status).toBe(404);
  });
});

/** Holds the pictures back until the page is laid out. Then nothing may move, and a phone gets small ones. */
async function expectSteadyGallery(page: Page, url: string) {
  const boxes = () =>
    page.$$eval('img, h2', (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  let release: () => void;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/v1/public/**', (route) => held.then(() => route.continue()));
  await page.goto(url, { waitUntil: 'domcontentloaded' });
  await expect.poll(() => page.$eval('.gallery', (list) => getComputedStyle(list).display)).toBe('grid');
  const before = await boxes();
  expect(await loadedPictures(page)).toEqual([]);
  expect(await page.locator('img').first().getAttribute('style')).toContain('data:image/png');
  release();
  await expect.poll(() => loadedPictures(page)).toHaveLength(4);
  expect(await boxes()).toEqual(before);
  const widths = (await loadedPictures(page)).map((source) => new URL(source).searchParams.get('width'));
  expect(widths).toEqual(['384', '256', '256', '64']);
}
