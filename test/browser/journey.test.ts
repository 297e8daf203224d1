import type { Locator, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { PASSWORD, setupLinkOf } from '../support/dashboard.ts';
import { startStowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });
const confirm = (page: Page, name: string) => button(page.getByRole('dialog'), name).click();

async function visit(page: Page, name: string) {
  await page.getByRole('complementary').getByRole('link', { name, exact: true }).click();
  await page.getByRole('heading', { name, level: 1 }).waitFor();
}

async function expectPreview(page: Page, name: string) {
  await page.getByRole('table', { name: 'Files' }).getByRole('link', { name }).click();
  const picture = page.getByRole('dialog').locator('img').first();
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(480);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
}

describe.skipIf(!hasBrowser)('a first day with the dashboard', () => {
  const openPage = useBrowser();

  test('goes from the first start to a viewer who cannot change anything', { timeout: 240_000 }, async () => {
    const [stowage, receiver, page] = await Promise.all([startStowage(), startReceiver(), openPage()]);

    await page.goto(stowage.url);
    await page.getByText('This server has no account yet').waitFor();
    await page.goto(setupLinkOf(stowage));
    await page.getByLabel('Your name').fill('Owner');
    await page.getByLabel('Email').fill('owner@example.com');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByLabel('Workspace name').fill('Studio');
    await expectAccessibleEverywhere(page, 'setup');
    await button(page, 'Create account').click();
    await page.waitForURL(`${stowage.url}/w/${stowage.first.workspaceId}`);

    await visit(page, 'API keys');
    await button(page, 'New key').click();
    await page.getByLabel('Name').fill('Website');
    await confirm(page, 'Create key');
    const apiKey = await page.getByRole('dialog').locator('input[readonly]').inputValue();
    await confirm(page, 'Done');

    await visit(page, 'Webhooks');
    await button(page, 'Add endpoint').click();
    await page.getByLabel('URL').fill(receiver.url);
    await confirm(page, 'Add endpoint');
    await confirm(page, 'Done');
    await page.getByText('No deliveries yet').waitFor();

    const client = new Client(stowage.url, { ...stowage.first, apiKey });
    await client.upload('from-the-key.txt');
    await visit(page, 'Files');
    await page.getByRole('link', { name: 'from-the-key.txt' }).waitFor();
    await page
      .getByLabel('Files to upload')
      .setInputFiles({ name: 'harbour.png', mimeType: 'image/png', buffer: png(480, 320) });
    await expectPreview(page, 'harbour.png');

    await button(page, 'Actions for harbour.png').click();
    await page.getByRole('menuitem', { name: 'Rename' }).click();
    await page.getByRole('dialog').getByRole('textbox').fill('quay');
    await confirm(page, 'Rename');
    await page.getByRole('link', { name: 'quay.png' }).waitFor();
    const { data: renamed } = await receiver.event('file.updated');

    await visit(page, 'Webhooks');
    await page.getByRole('link', { name: receiver.url }).click();
    await page.getByRole('row', { name: /file\.uploaded.*harbour\.png.*Delivered/ }).waitFor();
    await page.getByRole('row', { name: /file\.updated.*quay\.png.*Delivered/ }).waitFor();

    await visit(page, 'Team');
    await button(page, 'Invite').click();
    await page.getByLabel('Email').fill('viewer@example.com');
    await page.getByRole('radio', { name: /^Viewer/ }).check();
    await confirm(page, 'Create link');
    const link = await page.getByLabel('Invitation link').inputValue();
    await confirm(page, 'Done');

    const viewer = await openPage();
    await viewer.goto(link);
    await viewer.getByLabel('Your name').fill('Viewer');
    await viewer.getByLabel('Password').fill(PASSWORD);
    await button(viewer, 'Join the workspace').click();
    await visit(viewer, 'Files');
    await expectPreview(viewer, 'quay.png');
    await button(viewer, 'Actions for quay.png').click();
    await expect.poll(() => viewer.getByRole('menuitem').allInnerTexts()).toEqual(['Download', 'Copy link']);
    await viewer.keyboard.press('Escape');
    for (const name of ['Files', 'Intakes', 'Projects', 'Team']) {
      await visit(viewer, name);
      await viewer.locator('[aria-busy="true"]').first().waitFor({ state: 'hidden' });
      const changes = /^(New|Create|Add|Upload (files|folder)|Invite|Save|Delete)\b/;
      const controls = button(viewer, changes).or(viewer.getByRole('link', { name: changes }));
      expect(await controls.allInnerTexts(), name).toEqual([]);
    }
    expect(await viewer.getByRole('link', { name: /API keys|Webhooks|Audit log/ }).count()).toBe(0);

    const fileUrl = `/api/v1/workspaces/${client.workspaceId}/files/${renamed.fileId}`;
    expect(
      await viewer.evaluate(async (url) => (await fetch(url, { method: 'DELETE' })).status, fileUrl),
    ).toBe(403);
    expect((await client.get(`/files/${renamed.fileId}`)).body.file.name).toBe('quay.png');

    await visit(page, 'Audit log');
    await page.getByRole('row', { name: /Joined as viewer.*viewer@example\.com/ }).waitFor();
  });
});
