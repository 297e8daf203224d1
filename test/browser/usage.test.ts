import { readFile } from 'node:fs/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the plan and usage page', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ movableClock: true, env: () => ({ ...smtp.env, STOWAGE_SIGN_UP: 'open' }) });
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
    await page.getByText('100% of this month’s uploads used').waitFor();
    await page.getByText('5 B of 2 GB').waitFor();
    await page.getByText('Limit reached').waitFor();
    expect(await page.getByRole('button', { name: 'Change plan' }).count()).toBe(0);
    expect(await page.getByRole('tab').count()).toBe(0);
    await expectAccessibleEverywhere(page, 'usage');

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export CSV' }).click();
    expect((await download).suggestedFilename()).toBe('stowage-usage.csv');
    expect(await readFile(await (await download).path(), 'utf8')).toMatch(/,1,1,5,0\r\n$/);
  });

  test('somebody signs up, and the administrator moves them to a new plan, suspends them and restores them', async () => {
    const page = await openPage();
    await page.goto(`${stowage.url}/sign-in`);
    await page.getByRole('link', { name: 'Create an account' }).click();
    await page.getByRole('heading', { name: 'Create your account' }).waitFor();
    await page.getByLabel('Email').fill('ada@example.com');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Send the link' }).click();
    await page.getByRole('heading', { name: 'Check your mail' }).waitFor();
    await expectAccessible(page);
    await page.goto((await smtp.mailTo('ada@example.com')).links[0]);
    const secondTab = await page.context().newPage();
    await secondTab.goto(page.url());
    for (const tab of [secondTab, page]) {
      await tab.getByLabel('Your name').fill('Ada');
      await tab.getByLabel('Password', { exact: true }).fill('a long password');
      await tab.getByLabel('Workspace name').fill('Engines');
    }
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Create workspace' }).click();
    await page.getByText('Owner · Free plan').waitFor();
    await secondTab.getByRole('button', { name: 'Create workspace' }).click();
    await secondTab.getByRole('link', { name: 'Go to sign-in' }).waitFor();
    await secondTab.close();

    const adminPage = await openPage({ session: administrator.session });
    await adminPage.goto(administrator.pageUrl('/usage?tab=plans'));
    await adminPage.getByRole('button', { name: 'New plan' }).click();
    await adminPage.getByLabel('Label').fill('Team');
    await adminPage.getByRole('textbox', { name: 'Name' }).fill('team');
    await adminPage.getByLabel('Traffic a month').fill('20 GB');
    expect(await adminPage.getByText(/Stripe|price/i).count()).toBe(0);
    await expectAccessible(adminPage);
    await adminPage.getByRole('button', { name: 'Add plan' }).click();
    await adminPage.getByRole('dialog').waitFor({ state: 'hidden' });
    await adminPage.getByRole('cell', { name: '20 GB' }).click();
    await adminPage.getByLabel('Uploads a month').fill('2,000');
    await adminPage.getByRole('button', { name: 'Save plan' }).click();
    await adminPage.getByRole('row', { name: /Team.*2,000.*20 GB/ }).waitFor();
    await expectAccessibleEverywhere(adminPage, 'plans');

    await adminPage.getByRole('tab', { name: 'All workspaces' }).click();
    await adminPage.getByRole('button', { name: 'Change plan of Engines' }).click();
    await adminPage.getByRole('radio', { name: 'Team' }).check();
    await adminPage.getByRole('button', { name: 'Save plan' }).click();
    await adminPage.getByRole('row', { name: /Engines.*Team/ }).waitFor();
    await adminPage.getByRole('button', { name: 'Actions for Engines' }).click();
    await adminPage.getByRole('menuitem', { name: 'Suspend' }).click();
    await adminPage.getByLabel('Reason').fill('<b>Unpaid</b>. Write to help@example.com.');
    await expectAccessible(adminPage);
    await adminPage.getByRole('button', { name: 'Suspend workspace' }).click();
    await adminPage.getByRole('row', { name: /Engines.*Suspended/ }).waitFor();
    await expectAccessible(adminPage);

    await page.reload();
    await page.getByText('<b>Unpaid</b>').waitFor();
    await page.getByRole('heading', { name: 'Closed until it is restored' }).waitFor();
    await expectAccessible(page);

    await adminPage.getByRole('button', { name: 'Actions for Engines' }).click();
    await adminPage.getByRole('menuitem', { name: 'Restore' }).click();
    await adminPage.getByRole('button', { name: 'Restore workspace' }).click();
    await adminPage.getByText('Workspace restored').waitFor();
    await page.reload();
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
  });
});
