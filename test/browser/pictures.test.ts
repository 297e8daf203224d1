import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { greenPixels } from '../fixtures/green.ts';
import { bmp, ico } from '../fixtures/index.ts';
import { colouredPages, landscape, photo } from '../fixtures/scenes.ts';
import { expectAccessible, hasBrowser, PHONE } from '../support/browser.ts';
import { send } from '../support/client.ts';
import { activeIntake } from '../support/intakes.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { button, choose, item, submit, useFilesPage } from './files-support.ts';
import { download } from './intake-dashboard-support.ts';

const expectWidth = (image: Locator, width: number) =>
  expect.poll(() => image.evaluate((element: HTMLImageElement) => element.naturalWidth)).toBe(width);
const thumbnailOf = (page: Page, name: string) =>
  page.locator('[data-item]', { hasText: name }).locator('img');
const hasExif = async (url: string) => (await sharp((await send(url)).bytes).metadata()).exif !== undefined;

async function preview(page: Page, name: string) {
  await page.keyboard.press('Escape');
  await item(page, name).click();
  return page.getByRole('dialog', { name });
}

describe.skipIf(!hasBrowser || !hasPrograms('ffmpeg', 'heif-enc'))('pictures in the dashboard', () => {
  const { open, owner, onDisk } = useFilesPage({ STOWAGE_FFMPEG: 'ffmpeg' });

  async function heic() {
    const at = onDisk({ 'in.jpg': await photo({ hue: 20, width: 400, height: 300 }) });
    execFileSync('heif-enc', ['-p', 'preset=ultrafast', at('in.jpg'), '-o', at('out.heic')]);
    return readFileSync(at('out.heic'));
  }

  /** Two seconds in a codec that no browser plays, with a location. */
  function video() {
    const path = onDisk({})('clip.mov');
    const options =
      '-y -v error -f lavfi -i testsrc=d=2:s=320x240:r=2 -c:v mjpeg -metadata location=+48.85+002.29/';
    execFileSync('ffmpeg', [...options.split(' '), path]);
    return readFileSync(path);
  }

  test('every source has a thumbnail and a large preview, or says why not', async () => {
    const { page, library } = await open({
      'clip.mov': video(),
      'damaged.jpg': Buffer.concat([(await photo()).subarray(0, 100), Buffer.from('ffd9', 'hex')]),
      'icon.ico': ico(),
      'logo.svg': landscape({ hue: 300, width: 320, height: 120 }),
      'old.bmp': bmp(),
      'phone.heic': await heic(),
      'report.pdf': colouredPages(['0.2 0.4 0.8', '0 1 0']),
    });
    await owner().patch(`/projects/${library.projectId}`, { extraExtensions: ['tif'] });
    await library.upload(
      'scan.tif',
      await sharp(await photo({ hue: 90 }))
        .tiff()
        .toBuffer(),
    );
    await page.reload();
    await button(page, 'Show as a grid').click();
    for (const name of [
      'clip.mov',
      'icon.ico',
      'logo.svg',
      'old.bmp',
      'phone.heic',
      'report.pdf',
      'scan.tif',
    ]) {
      const width = () => thumbnailOf(page, name).evaluate((image: HTMLImageElement) => image.naturalWidth);
      await expect.poll(width, { message: name }).toBeGreaterThan(0);
    }
    await page
      .getByTitle(/damaged/)
      .first()
      .waitFor();

    let sheet = await preview(page, 'phone.heic');
    await expectWidth(sheet.getByRole('img', { name: 'phone.heic' }), 400);
    await sheet.getByText('400 × 300 pixels').waitFor();
    await expectWidth((await preview(page, 'scan.tif')).getByRole('img', { name: 'scan.tif' }), 800);

    sheet = await preview(page, 'clip.mov');
    await expectWidth(sheet.getByRole('img', { name: 'A frame of clip.mov' }), 320);
    await sheet.getByText('320 × 240 pixels · 0:02').waitFor();
    await sheet.getByText('Has a location').waitFor();

    sheet = await preview(page, 'report.pdf');
    await sheet.getByText('Page 1 of 2').waitFor();
    expect(await greenPixels(await sheet.getByAltText('report.pdf, page 1').screenshot())).toBe(0);
    await button(page, 'Next page').dblclick();
    await sheet.getByText('Page 2 of 2').waitFor();
    const second = sheet.getByAltText('report.pdf, page 2');
    await expect.poll(async () => greenPixels(await second.screenshot())).toBeGreaterThan(10_000);
    const whole = await second.boundingBox();
    await button(page, 'Zoom in').click();
    expect((await second.boundingBox()).width).toBeGreaterThan(2 * whole.width);
    await expectAccessible(page);

    sheet = await preview(page, 'damaged.jpg');
    await sheet.getByText(/gives no picture.*damaged/).waitFor();
    expect(await button(page, 'Try again').count()).toBe(0);
  });

  test('the inbox waits for a busy server, and then shows what was sent', async () => {
    const { page } = await open();
    const intake = await activeIntake(owner());
    const visitor = await intake.visitor();
    await visitor.upload('passport.pdf', colouredPages(['0.8 0.3 0.3']));
    await visitor.finalize();

    let isBusy = true;
    await page.route(/\/thumbnail\?|\/v1\/files\/.*format=webp/, (route) =>
      isBusy
        ? route.fulfill({
            status: 503,
            json: { message: 'Busy' },
            headers: {
              'retry-after': '1',
              'access-control-allow-origin': '*',
              'access-control-expose-headers': '*',
            },
          })
        : route.fallback(),
    );
    await page.goto(owner().pageUrl(intake.path));
    await page.getByRole('row').last().getByRole('button').first().click();
    await button(page, 'Preview passport.pdf').click();
    await page.getByText('Waiting for a turn').waitFor();
    isBusy = false;
    await expectWidth(page.getByAltText('passport.pdf'), 1131);
    await page.getByText('1 page', { exact: true }).waitFor();
    await page.keyboard.press('Escape');
    await expectWidth(button(page, 'Preview passport.pdf').locator('img'), 113);
  });

  test('asks before a location becomes public, unless the project keeps it back', async () => {
    const home = await photo({ located: true });
    const { page, library } = await open({
      'clip.mov': video(),
      'home.jpg': home,
      'notes.txt': 'hello',
      'plain.jpg': await photo({ hue: 30 }),
    });
    const expectPublic = (names: string[]) =>
      expect.poll(() => library.paths({ isPublic: 'true' })).toEqual(names);
    const question = page.getByRole('dialog', { name: /^Make .* public\?$/ });

    await choose(page, 'Actions for home.jpg', 'Make public');
    await question.getByText('This file says where it was taken').waitFor();
    await button(page, 'Cancel').click();

    await page.getByRole('checkbox').first().check();
    await choose(page, 'More for the selection', 'Make 4 files public');
    await question.getByText('2 of them say where they were taken').waitFor();
    expect(await question.getByRole('listitem').allTextContents()).toEqual(['clip.mov', 'home.jpg']);
    await expectAccessible(page);
    await button(page, 'Only the other 2 files').click();
    await expectPublic(['notes.txt', 'plain.jpg']);

    // A check that fails publishes nothing by itself.
    const sheet = await preview(page, 'home.jpg');
    await page.route('**/with-location', (route) => route.abort(), { times: 1 });
    await sheet.getByRole('switch').click();
    await button(page, 'Check again').click();
    await question.getByText('This file says where it was taken').waitFor();
    await expectPublic(['notes.txt', 'plain.jpg']);
    await button(page, 'Make public anyway').click();
    await sheet.getByText('Anyone with the public link can read where this was taken').waitFor();
    const url = await sheet.getByLabel('Public link').inputValue();
    expect(await hasExif(url)).toBe(true);
    await sheet.getByRole('switch').click();
    await expectPublic(['notes.txt', 'plain.jpg']);

    await page.goto(owner().pageUrl(`/projects/${library.projectId}`));
    const strips = page.getByRole('switch', { name: 'Remove metadata from public images' });
    await strips.click();
    await button(page, 'Save changes').click();
    await page.getByText('Settings saved').waitFor();
    await strips.click();
    await page.getByText('This can give locations away').waitFor();
    await strips.click();

    await page.getByRole('link', { name: 'Browse files' }).click();
    await choose(page, 'Actions for clip.mov', 'Make public');
    await question.getByText('A video is always served as it was uploaded').waitFor();
    await button(page, 'Cancel').click();
    await (await preview(page, 'home.jpg')).getByRole('switch').click();
    await sheet.getByText('The public link serves a copy without the location').waitFor();
    expect(await hasExif(url)).toBe(false);
    expect((await download(page, button(page, 'Download'))).equals(home)).toBe(true);
    await expectPublic(['home.jpg', 'notes.txt', 'plain.jpg']);
  });

  test("presets are added, edited and removed, beside an example and a colleague's changes", async () => {
    const { page, library } = await open();
    const path = `/projects/${library.projectId}`;
    const saved = async () => (await owner().get(path)).body.project.imagePresets;
    await library.upload('harbour.jpg', await photo(), { isPublic: true });
    await page.goto(owner().pageUrl(path));
    await page.getByText('640 × 480 · WebP').waitFor();

    await button(page, 'New preset').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('my/card');
    await dialog.getByLabel('Width').fill('300');
    await dialog.getByLabel('Height').fill('120');
    await dialog.getByLabel('Fit').selectOption('cover');
    await dialog.getByLabel('Format').selectOption('jpeg');
    await dialog.getByText('300 × 120 · JPEG').waitFor();
    await button(page, 'Save preset').click();
    await dialog.getByText('letters, digits, hyphens').waitFor();
    await dialog.getByLabel('Name').fill('card');
    await expectAccessible(page);
    const mail = { width: 560, quality: 70 };
    await owner().patch(path, { imagePresets: { mail } });
    await submit(page, 'Save preset');
    const card = { width: 300, height: 120, fit: 'cover', format: 'jpeg' };
    expect(await saved()).toEqual({ mail, card });
    const served = await send(await page.getByLabel('Public URL').inputValue());
    expect(await sharp(served.bytes).metadata()).toMatchObject({ width: 300, height: 120, format: 'jpeg' });
    await page.setViewportSize(PHONE);
    await expectAccessible(page);

    await button(page, 'Edit card').click();
    await dialog.getByLabel('Name').fill('mail');
    await button(page, 'Save preset').click();
    await dialog.getByText('Another preset has this name').waitFor();
    await dialog.getByLabel('Name').fill('tile');
    await dialog.getByLabel('Height').fill('300');
    await submit(page, 'Save preset');
    await page.getByText('300 × 300 · JPEG ·').waitFor();
    await button(page, 'Remove mail').click();
    await submit(page, 'Remove preset');
    expect(await saved()).toEqual({ tile: { ...card, height: 300 } });
  });
});
