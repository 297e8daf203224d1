import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { Client, callApi, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('keys, tokens and erasures', () => {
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
    const leaked = (await client.upload('a.txt', 'hello', { projectId: project.id })).file.url;
    const unrelated = (await owner.client.upload()).file.url;
    await page.getByRole('checkbox', { name: 'Also end the URLs of Invoices' }).check();
    await page.getByRole('button', { name: 'Revoke key' }).click();
    await page.getByText('Key and URLs revoked').waitFor();
    expect([(await send(leaked)).status, (await send(unrelated)).status]).toEqual([410, 200]);
    expect((await client.get('/public/whoami')).status).toBe(401);
    await page.getByRole('tab', { name: 'Revoked' }).click();
    await page.getByRole('row', { name: /Billing server/ }).waitFor();
  });

  test('a member is told that keys are for admins, and makes and revokes a token', async () => {
    const member = await owner.addMember('member');
    const page = await openPage({ session: member.session });
    await page.goto(member.pageUrl('/api-keys'));
    await page.getByRole('heading', { name: 'This page is for admins' }).waitFor();
    expect(await page.getByRole('link', { name: 'API keys' }).count()).toBe(0);

    await page.getByRole('link', { name: 'Access tokens' }).click();
    await page.getByRole('button', { name: 'New token' }).click();
    await page.getByLabel('Name').fill('Nightly export');
    expect(await page.getByLabel('Role').getByRole('option').allTextContents()).toEqual(['Viewer', 'Member']);
    await expectAccessible(page, 'new-token');
    await page.getByRole('button', { name: 'Create token' }).dblclick();
    const token = /stwt_\w+/.exec((await page.getByText('stowage files list').textContent()) ?? '')?.[0];
    const list = () =>
      callApi(stowage.url, 'GET', `/workspaces/${owner.workspaceId}/tokens`, undefined, {
        authorization: `Bearer ${token}`,
      });
    expect((await list()).body.items).toMatchObject([{ role: 'viewer', expiresAt: expect.any(String) }]);
    await page.getByRole('button', { name: 'Done' }).click();
    await expectAccessible(page, 'tokens');

    await page.getByRole('button', { name: 'Revoke Nightly export' }).click();
    await page.getByRole('button', { name: 'Revoke token' }).click();
    await page.getByText('You have no access tokens').waitFor();
    expect((await list()).status).toBe(401);
  });

  test("one person's files are found by their metadata and erased, and the project's URLs revoked", async () => {
    const projectId = (await owner.post('/projects', { name: 'Site' })).body.project.id;
    const upload = async (name: string, userId: string) =>
      (await owner.client.upload(name, 'hello', { projectId, metadata: { userId } })).file;
    const [, erased, kept] = [
      await upload('a/one.txt', '7'),
      await upload('b/two.txt', '7'),
      await upload('other.txt', '8'),
    ];
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl(`/files?projectId=${projectId}&fileId=${kept.fileId}`));
    await page.getByRole('dialog').getByRole('link', { name: '8', exact: true }).click();
    await page.getByRole('button', { name: 'Remove the filter userId = 8' }).waitFor();
    await page.getByRole('button', { name: 'Filter', exact: true }).click();
    await page.getByText('Key and value…').click();
    await page.getByRole('textbox', { name: 'Value' }).fill('7');
    await page.getByRole('button', { name: 'Show files' }).click();
    await page.getByRole('row', { name: /two\.txt/ }).waitFor();
    expect(await page.getByRole('row', { name: /\.txt/ }).count()).toBe(2);
    await expectAccessible(page, 'metadata-filter');

    await page.goto(owner.pageUrl(`/projects/${projectId}`));
    await page.getByRole('button', { name: 'Erase files' }).click();
    await page.getByRole('textbox', { name: 'Key' }).fill('userid');
    await page.getByRole('textbox', { name: 'Value' }).fill('7');
    await page.getByRole('button', { name: 'Find files' }).click();
    await page.getByText('No file or upload matches').waitFor();
    await expectAccessible(page, 'erase');
    await page.getByRole('textbox', { name: 'Key' }).fill('userId');
    await page.getByRole('button', { name: 'Find files' }).click();
    await page.getByRole('dialog', { name: 'Erase 2 files?' }).getByRole('textbox').fill('erase');
    await page.getByRole('button', { name: 'Erase', exact: true }).dblclick();
    await page.getByRole('row', { name: /2 files.*Metadata.*Done/ }).waitFor();
    expect([(await send(erased.url)).status, (await send(kept.url)).status]).toEqual([404, 200]);
    expect((await owner.get(`/erasures?projectId=${projectId}`)).body.items).toHaveLength(1);
    await expectAccessible(page, 'erasures');

    await page.getByRole('button', { name: 'Revoke URLs' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Revoke URLs' }).click();
    await page.getByText('URLs revoked').waitFor();
    expect((await send(kept.url)).status).toBe(410);
  });
});
