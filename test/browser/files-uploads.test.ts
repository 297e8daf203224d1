import { mkdirSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { eicar, jpeg, pdf } from '../fixtures/index.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser } from '../support/browser.ts';
import { heldFile, startSite } from '../support/site.ts';
import { button, choose, expectItems, item, submit, useFilesPage } from './files-support.ts';

/** Holds back the bytes of every file but those named "quick", until the function that it gives is called. */
async function holdUploads(page: Page) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const quick = new Set<string>();
  await page.route('**/uploads/session', async (route) => {
    const response = await route.fetch();
    if (route.request().postDataJSON().filename.startsWith('quick'))
      quick.add((await response.json()).uploadUrl);
    await route.fulfill({ response });
  });
  await page.route('**/v1/upload/*', async (route) => {
    if (!quick.has(route.request().url())) await released;
    await route.continue().catch(() => {});
  });
  return release;
}

describe.skipIf(!hasBrowser)('uploads on the Files page', () => {
  const { stowage, open, onDisk } = useFilesPage();
  const SLOW = ['a.txt', 'b.txt', 'c.txt', 'inner/d.txt', 'inner/e.txt'];
  const folderOf = (name: string, paths: string[]) =>
    onDisk(Object.fromEntries(paths.map((path) => [`${name}/${path}`, path])))(name);

  test('uploads from a URL into the open folder, through a reload, and says why one fails', async () => {
    const held = heldFile();
    const site = await startSite({ '/notes.txt': held.page });
    const { page, library } = await open(['inbox/a.txt']);
    await item(page, 'inbox').click();
    await expectItems(page, ['a.txt']);
    const dialog = page.getByRole('dialog');
    const tray = page.getByRole('region', { name: 'Uploads' });
    await button(page, 'From a URL').click();
    await dialog.getByLabel('URL').fill('notes.txt');
    await button(page, 'Upload').click();
    await dialog.getByText('Give a whole URL').waitFor();
    await dialog.getByLabel('URL').fill(` ${site.url}/notes.txt?token=s3cret `);
    await expectAccessible(page);
    await button(page, 'Upload').dblclick();
    await tray.getByText('Fetching and scanning').waitFor();
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('s3cret');

    await page.reload();
    await tray.getByText('Fetching and scanning').waitFor();
    held.finish();
    await expectItems(page, ['a.txt', 'notes.txt']);
    await button(page, 'From a URL').click();
    await dialog.getByLabel('URL').fill(`${site.url}/gone`);
    await dialog.getByLabel('Name').fill('report.pdf');
    await submit(page, 'Upload');
    await tray.getByText('1 file uploaded, 1 failed', { exact: true }).waitFor();
    expect(await tray.textContent()).toMatch(/failednotes\.txt5 B.*report\.pdf.*answered 404/);
    expect(await library.files()).toHaveLength(2);
  });

  test('uploads files, says why others fail, and lists those until they are dismissed', async () => {
    const { page, library } = await open();
    await page.getByText('No files yet').waitFor();
    await expectAccessible(page);
    const files = {
      'notes.md': '# Notes',
      'photo.png': pdf(),
      'test.txt': eicar(),
      'setup.exe': 'MZ',
      'empty.txt': '',
    };
    await page.getByLabel('Files to upload').setInputFiles(Object.keys(files).map(onDisk(files)));
    const tray = page.getByRole('region', { name: 'Uploads' });
    await tray.getByText('1 file uploaded, 4 failed', { exact: true }).waitFor();
    expect(await tray.textContent()).toMatch(/PDF.*EICAR.*not a supported file type.*is empty/is);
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
    await button(page, 'Keep both').click();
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
    await page.getByText('1 interrupted').waitFor();
    await page.getByLabel('Files to upload').setInputFiles(path);
    await expectItems(page, ['large.txt']);
    expect(offsets).toEqual(['0', String(16 * 1024 ** 2)]);
  });

  test('follow a folder that is renamed, and end with one that is deleted', async () => {
    const { page, library } = await open();
    let release = await holdUploads(page);
    await page.getByLabel('Folder to upload').setInputFiles(folderOf('draft', SLOW));
    await choose(page, 'Actions for draft', 'Rename');
    await page.getByRole('textbox', { name: 'Name' }).fill('final');
    await submit(page, 'Rename');
    release();
    await page.getByText('5 files uploaded', { exact: true }).waitFor();
    expect(await library.paths()).toEqual(SLOW.map((path) => `final/${path}`));

    release = await holdUploads(page);
    await page.getByLabel('Folder to upload').setInputFiles(folderOf('draft', SLOW));
    await choose(page, 'Actions for draft', 'Delete');
    await page.getByLabel('to confirm').fill('delete');
    await submit(page, 'Delete folder');
    await page.getByText('Cancelled 5 uploads').waitFor();

    // This page does not know of a deletion by somebody else.
    await page.getByLabel('Folder to upload').setInputFiles(folderOf('draft', SLOW));
    await expect.poll(() => page.getByRole('progressbar', { name: /^Uploading/ }).count()).toBe(3);
    await library.owner.delete(`/folders/${(await library.folder('draft')).id}`);
    release();
    await page.getByText('5 files uploaded, 5 failed', { exact: true }).waitFor();
    await page.getByText('Its folder has been deleted.').first().waitFor();
    await expectItems(page, ['final']);
    expect(await library.paths()).toHaveLength(5);
  });

  test('that a reload cut are named, and picking the folder again skips what arrived or keeps both', async () => {
    const { page, library } = await open();
    page.on('dialog', (dialog) => dialog.accept());
    const paths = ['a.txt', 'inner/b.txt', 'inner/quick.txt', 'quick.txt'];
    const folder = folderOf('holiday', paths);
    await holdUploads(page);
    await page.getByLabel('Folder to upload').setInputFiles(folder);
    await page.getByText('2 of 4 files uploaded').waitFor();
    await page.reload();
    await page.getByText('2 files had not arrived when the page closed').waitFor();
    await page.unrouteAll({ behavior: 'ignoreErrors' });

    await page.getByLabel('Folder to upload').setInputFiles(folder);
    await page.getByRole('dialog', { name: '2 files are here already' }).waitFor();
    await expectAccessibleEverywhere(page, 'files-copies');
    await button(page, 'Skip them').click();
    await page.getByText('2 files uploaded', { exact: true }).waitFor();
    expect(await library.paths()).toEqual(paths.map((path) => `holiday/${path}`));

    await page.getByLabel('Folder to upload').setInputFiles(folder);
    await button(page, 'Keep both').click();
    await expect.poll(() => library.paths()).toHaveLength(8);
  });

  test('show their progress and every refusal on other pages', async () => {
    const { page } = await open();
    const release = await holdUploads(page);
    const empty = Array.from({ length: 69 }, (_, at) => ({
      name: `${at}.txt`,
      mimeType: '',
      buffer: Buffer.alloc(0),
    }));
    await page
      .getByLabel('Files to upload')
      .setInputFiles([...empty, { name: 'bad.txt', mimeType: '', buffer: Buffer.from(eicar()) }]);
    await page.getByRole('link', { name: 'Team', exact: true }).click();
    await page.getByRole('heading', { name: 'Team', level: 1 }).waitFor();
    await page.getByText('0 of 1 file uploaded, 69 failed').waitFor();
    release();
    await page.getByText('70 failed', { exact: true }).waitFor();
    await button(page, 'Show 10 more').click();
    await expect.poll(() => page.getByRole('img', { name: 'Failed' }).count()).toBe(70);
    await page.getByText(/EICAR/i).waitFor();
  });

  test("are stored as what they are, known again as picked, and take the project's extra types", async () => {
    const { page, library } = await open();
    const files = {
      'IMG_1.HEIC': jpeg,
      'photo.jfif': jpeg,
      'event.ics': 'BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n',
    };
    const pick = () =>
      page.getByLabel('Files to upload').setInputFiles(Object.keys(files).map(onDisk(files)));
    await pick();
    await page.getByText('2 files uploaded, 1 failed', { exact: true }).waitFor();
    await page.getByText(`have "ics" added to the project's extra file types`).waitFor();
    await library.owner.patch(`/projects/${library.projectId}`, { extraExtensions: ['ics'] });
    await page.reload();
    await pick();
    await button(page, 'Skip them').click();
    await page.getByText('1 file uploaded', { exact: true }).waitFor();
    await expectItems(page, ['event.ics', 'IMG_1.jpg', 'photo.jpg']);

    await item(page, 'event.ics').press('F2');
    await page.getByRole('textbox', { name: 'Name' }).fill('party');
    await library.owner.patch(`/files/${(await library.files({ q: 'event' }))[0].id}`, {
      name: 'theirs.ics',
    });
    await page.keyboard.press('Enter');
    await page.getByText('Somebody else has just renamed it to “theirs.ics”').waitFor();
    await submit(page, 'Rename');
    await expectItems(page, ['IMG_1.jpg', 'party.ics', 'photo.jpg']);
  });

  // It moves the clock, so it comes last.
  test('are not listed as failed once they have arrived on a later try', async () => {
    const { page, library } = await open(['old.txt']);
    for (const filename of ['docs/again.txt', 'docs/lost.txt', 'old.txt'])
      await library.client.session({ filename });
    const { fileId } = await library.upload('docs/again.txt');
    await stowage.advanceClock(3_600_000);
    const failed = async () =>
      (await library.list('/uploads/failed')).map(({ originalName }) => originalName);
    await expect.poll(failed).toEqual(['old.txt', 'docs/lost.txt']);
    await library.client.delete(`/files/${fileId}`);
    await page.reload();
    await page.getByRole('link', { name: /Failed uploads/ }).click();
    const rows = page.getByRole('list', { name: 'Failed uploads' }).getByRole('listitem');
    await expect
      .poll(() => rows.allTextContents())
      .toEqual([expect.stringContaining('old.txt'), expect.stringContaining('lost.txt')]);
  });
});
