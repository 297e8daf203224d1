import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the API keys page', () => {
  const stowage = useStowage();
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  test('a scoped key is created, copied once, used and revoked', async () => {
    const { project } = (await owner.post('/projects', { name: 'Invoices' })).body;
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/api-keys'));
    await page.getByRole('button', { name: 'New key' }).click();
    await page.getByLabel('Name').fill('Billing server');
    await page.getByRole('radio', { name: 'Chosen projects' }).check();
    await page.getByRole('checkbox', { name: 'Invoices' }).waitFor();
    await page.getByRole('button', { name: 'Create key' }).click();
    await page.getByRole('group', { name: 'Projects' }).getByText('Choose at least one project').waitFor();
    await expectAccessibleEverywhere(page, 'new-key');
    await page.getByRole('checkbox', { name: 'Invoices' }).check();
    await page.getByRole('button', { name: 'Create key' }).click();

    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByText('Copied').waitFor();
    const apiKey = await page.evaluate(() => navigator.clipboard.readText());
    const client = new Client(stowage.url, { ...owner.client, apiKey });
    expect((await client.get('/public/whoami')).body).toMatchObject({
      permissions: ['files.read', 'files.write'],
      projects: [{ id: project.id }],
    });
    await page.getByRole('button', { name: 'Done' }).click();
    await page.getByRole('row', { name: /Billing server.*Invoices/ }).waitFor();
    expect(await page.content()).not.toContain(apiKey);
    await expect.poll(() => page.evaluate(() => document.activeElement?.textContent)).toBe('New key');
    await expectAccessibleEverywhere(page, 'keys');

    await page.getByRole('button', { name: 'Revoke Billing server' }).click();
    await page.getByRole('button', { name: 'Revoke key' }).click();
    await page.getByText('Key revoked').waitFor();
    expect((await client.get('/public/whoami')).status).toBe(401);
    await page.getByRole('tab', { name: 'Revoked' }).click();
    await page.getByRole('row', { name: /Billing server/ }).waitFor();
  });

  test('a member has no link to it, and is told why at its address', async () => {
    const member = await owner.addMember('member');
    const page = await openPage({ session: member.session });
    await page.goto(member.pageUrl('/api-keys'));
    await page.getByRole('heading', { name: 'This page is for admins' }).waitFor();
    expect(await page.getByRole('link', { name: 'API keys' }).count()).toBe(0);
  });
});
