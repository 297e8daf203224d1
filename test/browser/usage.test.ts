import { readFile } from 'node:fs/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the plan and usage page', () => {
  const stowage = useStowage({ movableClock: true });
  const openPage = useBrowser();
  let administrator: Dashboard;
  let owner: Dashboard;
  beforeAll(async () => {
    // Away from the end of a month, when the counts start again.
    const today = new Date();
    await stowage.advanceClock(
      Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1, 2) - today.getTime(),
    );
    administrator = await newOwner(stowage);
    owner = await newOwner(stowage, { plan: 'free', name: 'Tenant' });
    await owner.client.upload();
  });

  test('the administrator sets the limits of another workspace, whose owner sees and exports its use', async () => {
    const adminPage = await openPage({ session: administrator.session });
    await adminPage.goto(administrator.pageUrl('/usage'));
    await adminPage.getByRole('tab', { name: 'All workspaces' }).click();
    await adminPage.getByRole('button', { name: 'Change plan of Tenant' }).click();
    await adminPage.getByRole('radio', { name: 'Starter' }).check();
    await adminPage.getByRole('textbox', { name: 'Uploads a month' }).fill('1');
    await adminPage.getByLabel('Storage').fill('2 GB');
    await adminPage.getByLabel('Largest file').fill('6 GB');
    await adminPage.getByRole('button', { name: 'Save plan' }).click();
    await adminPage.getByText('A file can be at most 5 GiB').waitFor();
    await expectAccessibleEverywhere(adminPage, 'plan');
    await adminPage.getByLabel('Largest file').fill('');
    await adminPage.getByRole('button', { name: 'Save plan' }).click();
    await adminPage.getByRole('row', { name: /Tenant.*Starter.*2 overrides/ }).waitFor();

    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/usage?tab=all'));
    await page.getByText('5 B of 2 GB').waitFor();
    await page.getByText('Limit reached').waitFor();
    expect(await page.getByRole('button', { name: 'Change plan' }).count()).toBe(0);
    expect(await page.getByRole('tab').count()).toBe(0);
    await expectAccessibleEverywhere(page, 'usage');

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export CSV' }).click();
    expect((await download).suggestedFilename()).toBe('stowage-usage.csv');
    expect(await readFile(await (await download).path(), 'utf8')).toMatch(/,1,1,5\r\n$/);
  });
});
