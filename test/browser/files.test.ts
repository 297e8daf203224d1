import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { eicar, jpeg, pdf, zip } from '../fixtures/index.ts';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library, unzip } from '../support/library.ts';
import { useStowage } from '../support/stowage.ts';

function picture(hue: number) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600"><rect width="800" height="600" fill="hsl(${hue},60%,75%)"/><circle cx="560" cy="190" r="80" fill="#fff"/><path d="M0 600 250 250 480 520 600 400 800 600" fill="hsl(${hue},45%,30%)"/></svg>`;
  return sharp(Buffer.from(svg)).jpeg().toBuffer();
}

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const item = (page: Page, name: string) =>
  page.locator('[data-item]').getByRole('link', { name, exact: true });
const expectItems = (page: Page, names: string[]) =>
  expect.poll(() => page.locator('[data-item] a').allTextContents()).toEqual(names);

async function choose(page: Page, menu: string, entry: string) {
  await button(page, menu).click();
  await page.getByRole('menu').getByText(entry, { exact: true }).click();
  await page.getByRole('menu').waitFor({ state: 'detached' });
}

async function submit(page: Page, label: string) {
  const dialog = page.getByRole('dialog').filter({ has: page.locator('form') });
  await dialog.getByRole('button', { name: label, exact: true }).click();
  await dialog.waitFor({ state: 'detached' });
}

describe.skipIf(!hasBrowser)('the Files page', () => {
  const stowage = useStowage();
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  async function open(
    files: string[] | Record<string, Buffer | string> = [],
    { query = '&sort=name', member = owner, viewport = undefined as typeof PHONE | undefined } = {},
  ) {
    const library = await Library.create(owner, 'Website');
    for (const [path, content] of Array.isArray(files)
      ? files.map((path) => [path, 'hello'] as const)
      : Object.entries(files)) {
      await library.upload(path, content);
    }
    const page = await openPage({ session: member.session, ...(viewport && { viewport }) });
    await page.goto(owner.pageUrl(`/files?projectId=${library.projectId}${query}`));
    await page.getByRole('searchbox').waitFor();
    return { page, library };
  }

  function onDisk(files: Record<string, Buffer | string>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(stowage.scratch, path)), { recursive: true });
      writeFileSync(join(stowage.scratch, path), content);
    }
    return (path: string) => join(stowage.scratch, path);
  }

  test('is accessible as a list, a grid and a preview', async () => {
    const { page } = await open({
      'Brand/Logos/mark.jpg': await picture(20),
      'Invoices/2026/March.pdf': pdf(),
      'Harbour at dawn.jpg': await picture(200),
      'Hills.jpg': await picture(130),
      '<b>A very long name that a person typed, and that must stay text and fit its row.txt': 'Notes',
      'Price list.csv': 'item,price\nbolt,4\n',
      'Source files.zip': zip({ 'a.txt': 'a' }),
    });
    await choose(page, 'Actions for Hills.jpg', 'Make public');
    await button(page, 'Dismiss').click();
    await expectAccessibleEverywhere(page, 'files-list');
    await button(page, 'Show as a grid').click();
    await page.getByLabel('Select Hills.jpg').check();
    const thumbnail = page.locator('[data-item] img').first();
    await expect.poll(() => thumbnail.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(320);
    await expectAccessibleEverywhere(page, 'files-grid');
    await item(page, 'Harbour at dawn.jpg').click();
    await page.getByRole('img', { name: 'Harbour at dawn.jpg' }).waitFor();
    await expectAccessibleEverywhere(page, 'files-preview');
    await page.keyboard.press('ArrowRight');
    await page.getByRole('dialog', { name: 'Hills.jpg' }).getByLabel('Public link').waitFor();
  });

  test('uploads files, says why others fail, and lists those until they are dismissed', async () => {
    const { page, library } = await open();
    await page.getByText('No files yet').waitFor();
    await expectAccessible(page);
    const files = {
      'notes.md': '# Notes',
      'photo.png': jpeg,
      'test.txt': eicar(),
      'setup.exe': 'MZ',
      'empty.txt': '',
    };
    await page.getByLabel('Files to upload').setInputFiles(Object.keys(files).map(onDisk(files)));
    const tray = page.getByRole('region', { name: 'Uploads' });
    await tray.getByText('1 file uploaded, 4 failed').waitFor();
    expect(await tray.textContent()).toMatch(/JPEG.*EICAR.*not a supported file type.*is empty/is);
    await expectItems(page, ['notes.md']);
    expect(await library.files()).toMatchObject([{ uploadedVia: 'dashboard', mimeType: 'text/markdown' }]);

    await page.getByRole('link', { name: /Failed uploads/ }).click();
    const failed = page.getByRole('list', { name: 'Failed uploads' }).getByRole('listitem');
    await expect.poll(() => failed.count()).toBe(2);
    await expectAccessibleEverywhere(page, 'files-failed');
    await button(page, 'Dismiss photo.png').click();
    await expect.poll(() => failed.count()).toBe(1);
    await button(page, 'Dismiss all').click();
    await submit(page, 'Dismiss');
    await page.getByText('No failed uploads').waitFor();
  });

  test('takes a dropped folder with its structure, into the open folder or the one under the pointer', async () => {
    const { page, library } = await open(['inbox/old.txt']);
    const at = onDisk({
      'trip/a.txt': 'a',
      'trip/day 1/b.txt': 'b',
      'trip/.DS_Store': 'x',
      'loose.txt': 'c',
    });
    mkdirSync(at('trip/empty'));
    const devtools = await page.context().newCDPSession(page);
    const drop = async (target: ReturnType<Page['locator']>, path: string) => {
      const box = await target.boundingBox();
      const event = {
        x: (box?.x ?? 0) + 5,
        y: (box?.y ?? 0) + 5,
        data: { items: [], files: [at(path)], dragOperationsMask: 1 },
      };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await devtools.send('Input.dispatchDragEvent', { type, ...event });
    };
    await drop(page.getByRole('heading', { level: 1 }), 'trip');
    await expectItems(page, ['inbox', 'trip']);
    await drop(item(page, 'inbox'), 'loose.txt');
    await page.getByText('3 files uploaded', { exact: true }).waitFor();
    expect(await library.paths()).toEqual([
      'inbox/loose.txt',
      'inbox/old.txt',
      'trip/a.txt',
      'trip/day 1/b.txt',
    ]);
    await item(page, 'trip').click();
    await expectItems(page, ['day 1', 'empty', 'a.txt']);
    await page.getByLabel('Folder to upload').setInputFiles(at('trip/day 1'));
    await expect.poll(() => library.paths()).toHaveLength(5);
  });

  test('pauses a large upload, and resumes it after a reload without sending it all again', async () => {
    const { page, library } = await open();
    const path = onDisk({ 'large.txt': Buffer.alloc(17 * 1024 ** 2, 'a') })('large.txt');
    const offsets: string[] = [];
    page.on(
      'request',
      (request) => request.method() === 'PATCH' && offsets.push(request.headers()['upload-offset']),
    );
    page.on('dialog', (dialog) => dialog.accept());
    // Holds back the second part for as long as this page lives.
    await page.evaluate(() => {
      const { send } = XMLHttpRequest.prototype;
      XMLHttpRequest.prototype.send = function (body) {
        if (!(body instanceof Blob) || body.size > 1024 ** 2) send.call(this, body);
      };
    });
    await page.getByLabel('Files to upload').setInputFiles(path);
    await expect
      .poll(() =>
        stowage
          .sql(
            `select resumable_offset as sent from upload_sessions where project_id = '${library.projectId}'`,
          )
          .then(([row]) => Number(row?.sent)),
      )
      .toBe(16 * 1024 ** 2);
    await button(page, 'Pause large.txt').click();
    await page.getByText('Paused at 16 MB of 17 MB').waitFor();
    await expectAccessibleEverywhere(page, 'files-uploading');

    await page.reload();
    await page.getByLabel('Files to upload').setInputFiles(path);
    await expectItems(page, ['large.txt']);
    expect(offsets).toEqual(['0', String(16 * 1024 ** 2)]);
  });

  test('creates, renames, moves and deletes, and keeps its place in the address', async () => {
    const { page, library } = await open(['a.txt', 'b.txt', 'c.txt', 'old/d.txt']);
    await button(page, 'New folder').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Reports');
    await submit(page, 'Create');
    await choose(page, 'Actions for a.txt', 'Rename');
    await page.getByRole('textbox', { name: 'Name' }).fill('a.pdf');
    await page.keyboard.press('Enter');
    await page.getByText('A rename keeps the extension').waitFor();
    await page.getByRole('textbox', { name: 'Name' }).fill('annual v1.2');
    await submit(page, 'Rename');
    await expectItems(page, ['old', 'Reports', 'annual v1.2.txt', 'b.txt', 'c.txt']);

    await item(page, 'c.txt').dragTo(item(page, 'Reports'));
    await expectItems(page, ['old', 'Reports', 'annual v1.2.txt', 'b.txt']);
    await choose(page, 'Actions for old', 'Move');
    await page.getByRole('dialog').getByRole('button', { name: 'Reports' }).click();
    await expectAccessibleEverywhere(page, 'files-move');
    await submit(page, 'Move');
    await item(page, 'Reports').click();
    await choose(page, 'Actions for this folder', 'Rename');
    await page.getByRole('textbox', { name: 'Name' }).fill('Papers');
    await submit(page, 'Rename');
    await page.reload();
    await expectItems(page, ['old', 'c.txt']);
    expect(await library.paths()).toEqual(['Papers/c.txt', 'Papers/old/d.txt', 'annual v1.2.txt', 'b.txt']);

    const folderUrl = page.url();
    await choose(page, 'Actions for this folder', 'Delete');
    await page.getByLabel('to confirm').fill('delete');
    await submit(page, 'Delete folder');
    await expectItems(page, ['annual v1.2.txt', 'b.txt']);
    await page.goto(folderUrl);
    await page.getByText('This folder is gone').waitFor();

    await page.getByRole('link', { name: 'Team', exact: true }).click();
    await page.getByRole('heading', { name: 'Team', level: 1 }).waitFor();
    await page.getByRole('link', { name: 'Files', exact: true }).click();
    await expectItems(page, ['b.txt', 'annual v1.2.txt']);
  });

  test('searches, filters and sorts, and Back undoes a search', async () => {
    const { page } = await open({
      'reports/Report.txt': 'long enough',
      'report.pdf': pdf(),
      'other.jpg': jpeg,
    });
    await page.getByRole('searchbox').fill('REPORT');
    await expectItems(page, ['reports', 'report.pdf', 'Report.txt']);
    await choose(page, 'Name, A to Z', 'Smallest first');
    await expectItems(page, ['reports', 'Report.txt', 'report.pdf']);
    await choose(page, 'Filter', 'Images');
    await page.getByText('No files match').waitFor();
    await page.goBack();
    await expectItems(page, ['reports', 'other.jpg', 'report.pdf']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
  });

  test('selects, downloads, renames and deletes by keyboard alone', async () => {
    const { page } = await open(['a.txt', 'b.txt', 'c.txt', 'd.txt']);
    await item(page, 'a.txt').focus();
    for (const key of ['Space', 'ArrowDown', 'ArrowDown', 'Shift+Space']) await page.keyboard.press(key);
    await page.getByText('3 selected').waitFor();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download ZIP').press('Enter'),
    ]);
    expect(Object.keys(await unzip(readFileSync(await download.path()))).sort()).toEqual([
      'a.txt',
      'b.txt',
      'c.txt',
    ]);
    await item(page, 'a.txt').press('Delete');
    await submit(page, 'Delete');
    await expectItems(page, ['d.txt']);
    await item(page, 'd.txt').press('F2');
    await page.getByRole('textbox', { name: 'Name' }).waitFor();
    await page.keyboard.type('typed');
    await page.keyboard.press('Enter');
    await expectItems(page, ['typed.txt']);
  });

  test('lets a viewer on a phone browse and copy a link, and offers no change', async () => {
    const { page } = await open(['docs/a.txt'], { member: await owner.addMember('viewer'), viewport: PHONE });
    await button(page, 'Projects and folders').click();
    await page.getByRole('dialog').getByRole('link', { name: 'docs' }).click();
    await button(page, 'Actions for a.txt').click();
    expect(await page.getByRole('menuitem').allTextContents()).toEqual(['Download', 'Copy link']);
    await page.getByRole('menuitem', { name: 'Copy link' }).click();
    await page.getByText('Link copied').waitFor();
    expect(await (await fetch(await page.evaluate(() => navigator.clipboard.readText()))).text()).toBe(
      'hello',
    );
    expect(await page.getByRole('button', { name: /Upload|New folder/ }).count()).toBe(0);
  });

  test('shows that it is loading, then an error that can be retried', async () => {
    const { page } = await open(['a.txt']);
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route('**/api/v1/**/files?*', (route) => released.then(() => route.abort()));
    await page.reload();
    await page.getByRole('searchbox').waitFor();
    await page.getByRole('status').getByText('Loading').waitFor({ state: 'attached' });
    release();
    await page.getByText('This could not be loaded').waitFor();
    await expectAccessible(page);
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await expectItems(page, ['a.txt']);
  });
});
