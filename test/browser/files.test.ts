import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { jpeg, pdf, zip } from '../fixtures/index.ts';
import { photo } from '../fixtures/scenes.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, PHONE } from '../support/browser.ts';
import { unzip } from '../support/library.ts';
import { button, choose, expectItems, item, submit, useFilesPage } from './files-support.ts';

describe.skipIf(!hasBrowser)('the Files page', () => {
  const { open, owner } = useFilesPage();

  test('is accessible as a list, a grid and a preview', async () => {
    const { page } = await open({
      'Brand/Logos/mark.jpg': await photo({ hue: 20 }),
      'Invoices/2026/March.pdf': pdf(),
      'Harbour at dawn.jpg': await photo({ hue: 200 }),
      'Hills.jpg': await photo({ hue: 130 }),
      '<b>A very long name that a person typed, and that must stay text and fit its row.txt': 'Notes',
      'Price list.csv': 'item,price\nbolt,4\n',
      'Source files.zip': zip({ 'a.txt': 'a' }),
      'Locked.zip': zip({ 'a.txt': 'a' }, { encrypted: true }),
    });
    const partlyScanned = page.locator('[data-item]', { hasText: 'Partly scanned' }).getByRole('link');
    await expect.poll(() => partlyScanned.allTextContents()).toEqual(['Locked.zip']);
    await choose(page, 'Actions for Hills.jpg', 'Make public');
    await button(page, 'Dismiss').click();
    await expectAccessibleEverywhere(page, 'files-list');
    await button(page, 'Show as a grid').click();
    await page.getByLabel('Select Hills.jpg').check();
    const thumbnail = page.locator('[data-item] img').first();
    await expect.poll(() => thumbnail.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(320);
    await expectAccessibleEverywhere(page, 'files-grid');
    await partlyScanned.click();
    await page.getByRole('dialog', { name: 'Locked.zip' }).getByText('may not have been seen').waitFor();
    await page.keyboard.press('Escape');
    await item(page, 'Harbour at dawn.jpg').click();
    await page.getByRole('img', { name: 'Harbour at dawn.jpg' }).waitFor();
    await expectAccessibleEverywhere(page, 'files-preview');
    await page.keyboard.press('ArrowRight');
    await page.getByRole('dialog', { name: 'Hills.jpg' }).getByLabel('Public link').waitFor();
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

  test('moves into and creates in a folder that somebody renames meanwhile, and not one that they delete', async () => {
    const { page, library } = await open(['a.txt', 'b.txt', 'loose/c.txt', 'draft/d.txt', 'doomed/e.txt']);
    const path = `/folders/${(await library.folder('draft')).id}`;
    const pick = (name: string) =>
      page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
    for (const name of ['a.txt', 'loose']) await page.getByLabel(`Select ${name}`).check();
    await button(page, 'Move').click();
    await pick('draft');
    await page.getByLabel('Destination').fill('draft/new');
    await library.owner.patch(path, { name: 'final' });
    await submit(page, 'Move');

    await choose(page, 'Actions for b.txt', 'Move');
    await pick('doomed');
    await library.owner.delete(`/folders/${(await library.folder('doomed')).id}`);
    await pick('Move');
    await page.getByText('The folder that it was to go into has been deleted').waitFor();
    await pick('Cancel');

    await item(page, 'final').click();
    await expectItems(page, ['new', 'd.txt']);
    await button(page, 'New folder').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('inner');
    await library.owner.patch(path, { name: 'sent' });
    await submit(page, 'Create');
    await expectItems(page, ['inner', 'new', 'd.txt']);
    await library.settled();
    expect(await library.paths()).toEqual(['b.txt', 'sent/d.txt', 'sent/new/a.txt', 'sent/new/loose/c.txt']);
    expect(await library.list('/folders')).toMatchObject([{ name: 'sent' }]);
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
    await page.getByText('3 of 4 selected').waitFor();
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

  test('says how many of how many are selected, and takes all, folders too', async () => {
    const { page, library } = await open(['inner/deep.txt']);
    const names = Array.from({ length: 60 }, (_, at) => `${at + 1}.txt`);
    await library.fill(names);
    // They came through the API, and appear without a reload.
    await page.getByText('Showing 51 of 61').waitFor();
    await expectItems(page, ['inner', ...names.slice(0, 50)]);
    await page.getByLabel('Select all').check();
    await page.getByText('51 of 61 selected').waitFor();
    await expectAccessibleEverywhere(page, 'files-selection');
    await button(page, 'Select all 61').click();
    await page.getByText('61 of 61 selected').waitFor();
    await page.getByLabel('Select 1.txt').uncheck();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download ZIP').click(),
    ]);
    const zipped = Object.keys(await unzip(readFileSync(await download.path())));
    expect(zipped.sort()).toEqual([...names.slice(1), 'inner/', 'inner/deep.txt'].sort());

    await button(page, 'Move').click();
    await page.getByLabel('Destination').fill(' a / b ');
    await submit(page, 'Move');
    await page.getByText('Moved 1 folder and 59 files').waitFor();
    expect(await library.paths()).toEqual(
      ['1.txt', 'a/b/inner/deep.txt', ...names.slice(1).map((name) => `a/b/${name}`)].sort(),
    );

    await item(page, 'a').click();
    await item(page, 'b').click();
    await page.getByLabel('Select inner').check();
    await button(page, 'Select all 60').click();
    await page.getByText('60 of 60 selected').waitFor();
    await button(page, 'Delete').click();
    await page.getByLabel('to confirm').fill('delete');
    await library.client.delete(`/files/${(await library.files({ q: '60' }))[0].id}`);
    await library.upload('a/b/late.txt');
    await submit(page, 'Delete');
    await page.getByText('Deleted 1 folder and 58 files. 1 was already gone').waitFor();
    expect(await library.paths()).toEqual(['1.txt', 'a/b/late.txt']);
  });

  test('finds and orders names as people read them, and refuses a name that is only an extension', async () => {
    const { page } = await open(['Zoo/z.txt', 'Été/café.txt', 'film.txt', 'Élan.txt', '10.txt', '2.txt']);
    await expectItems(page, ['Été', 'Zoo', '2.txt', '10.txt', 'Élan.txt', 'film.txt']);
    await choose(page, 'Name, A to Z', 'Name, Z to A');
    await expectItems(page, ['Zoo', 'Été', 'film.txt', 'Élan.txt', '10.txt', '2.txt']);
    await page.getByRole('searchbox').fill('cafe');
    await expectItems(page, ['café.txt']);
    await item(page, 'café.txt').press('F2');
    await page.getByRole('textbox', { name: 'Name' }).fill('.txt');
    await page.keyboard.press('Enter');
    await page.getByText('Give it a name before ".txt"').waitFor();
  });

  test('a link that a browser has opened ends as the dialog says, on a page for people', async () => {
    const { page, library } = await open();
    const reader = await page.context().newPage();
    const expectShown = async (url: string, text: string) => {
      await reader.goto('about:blank');
      await reader.goto(url);
      expect(await reader.locator('body').innerText()).toContain(text);
    };
    const signed = await library.upload('signed.txt', 'for your eyes');
    const shared = await library.upload('shared.txt', 'for all', { isPublic: true });
    await expectShown(signed.url, 'for your eyes');
    await page.reload();
    await choose(page, 'Actions for signed.txt', 'Delete');
    await page.getByText('Its links stop working at once.').waitFor();
    await submit(page, 'Delete');
    await expectShown(signed.url, 'This file is not available');
    await expectAccessibleEverywhere(reader, 'dead-link');
    await expectShown(signed.url.slice(0, -4), 'This link is not valid');

    await choose(page, 'Actions for shared.txt', 'Delete');
    await page.getByText(/^Its links stop working\. .* for up to 5 minutes/).waitFor();
    await page.goto(owner().pageUrl(`/projects/${library.projectId}`));
    await page.getByLabel('Cache time of public files').selectOption('Not cached');
    await button(page, 'Save changes').click();
    await page.getByText('Settings saved').waitFor();
    await expectShown(shared.url, 'for all');
    await page.getByRole('link', { name: 'Browse files' }).click();
    await choose(page, 'Actions for shared.txt', 'Make private');
    await page.getByText('Made 1 file private', { exact: true }).waitFor();
    await expectShown(shared.url, 'This file is not available');
  });

  test('has targets of 44 pixels for a finger', async () => {
    const { page } = await open(['docs/a.txt', 'b.txt'], { viewport: PHONE, hasTouch: true, isMobile: true });
    const tooSmall = () =>
      page
        .locator('main :is(button, label:has([type=checkbox]), [type=search]):visible, [role=menuitem]')
        .evaluateAll((targets) =>
          targets
            .filter(
              (target) =>
                Math.min(target.getBoundingClientRect().width, target.getBoundingClientRect().height) < 44,
            )
            .map((target) => target.outerHTML),
        );
    await button(page, 'Actions for b.txt').tap();
    await page.getByRole('menu').waitFor();
    expect(await tooSmall()).toEqual([]);
    await page.keyboard.press('Escape');
    await page.getByLabel('Select b.txt').tap();
    await button(page, 'Select all 2').waitFor();
    expect(await tooSmall()).toEqual([]);
    await expectAccessibleEverywhere(page, 'files-touch');
  });

  test('lets a viewer on a phone browse and copy a link, and offers no change', async () => {
    const { page } = await open(['docs/a.txt'], {
      member: await owner().addMember('viewer'),
      viewport: PHONE,
    });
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
