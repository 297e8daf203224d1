import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the projects pages', () => {
  const stowage = useStowage();
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
    await owner.client.upload();
  });

  async function open(path: string, member = owner) {
    const page = await openPage({ session: member.session });
    await page.goto(member.pageUrl(path));
    return page;
  }

  async function refuse(origin: string) {
    await owner.client.put((await owner.client.session()).uploadUrl, 'hello', 'text/plain', { origin });
    const path = `/projects/${owner.projectId}`;
    await expect
      .poll(async () => (await owner.get(path)).body.project.refusedOrigins)
      .toMatchObject([{ origin }]);
  }

  test('a project is made from origins pasted in any form, and deleted by typing its name', async () => {
    const page = await open('/projects');
    await page.getByRole('button', { name: 'New project' }).click();
    await page.getByLabel('Name').fill('<b>Shop</b>');
    const origins = page.getByLabel('Allowed origins');
    await origins.focus();
    await page.evaluate(() => navigator.clipboard.writeText('Shop.example.com/cart\n"localhost:3000", *'));
    await page.keyboard.press('ControlOrMeta+V');
    await page.getByText('Wildcards are not supported').waitFor();
    await expectAccessibleEverywhere(page, 'new-project');
    // Leaving the field adds this on a new line, which moves the button while it is being pressed.
    await origins.fill('typed-and-never-confirmed-with-enter.on-a-line-of-its-own.example.com');
    await page
      .getByRole('button', { name: 'Create project' })
      .click({ delay: 50, position: { x: 20, y: 4 } });

    const link = page.getByRole('link', { name: '<b>Shop</b>' });
    await link.waitFor();
    expect((await owner.get('/projects')).body.items[1].uploadCorsOrigins).toEqual([
      'https://shop.example.com',
      'http://localhost:3000',
      'https://typed-and-never-confirmed-with-enter.on-a-line-of-its-own.example.com',
    ]);
    await expectAccessibleEverywhere(page, 'projects');

    await link.click();
    await page.getByRole('button', { name: 'Delete project' }).click();
    const dialog = page.getByRole('dialog');
    expect(await dialog.getByRole('button', { name: 'Delete project' }).isDisabled()).toBe(true);
    await dialog.getByRole('textbox').fill('<b>Shop</b>');
    await page.keyboard.press('Enter');
    await page.getByText('Project deleted').waitFor();
    expect(page.url()).toBe(owner.pageUrl('/projects'));
    expect(await link.count()).toBe(0);
  });

  test('a refused origin is allowed in a click, and retention asks before it can delete files', async () => {
    const origin = 'https://app.example.com';
    await refuse(origin);
    const page = await open(`/projects/${owner.projectId}`);
    await page.getByRole('radio', { name: 'For a set time' }).check();
    await page.getByLabel('Days to keep').fill('30');
    await page.getByLabel('Extra file types').fill('.TIF, eml');
    await page.getByText('Recently refused origins').waitFor();
    await expectAccessibleEverywhere(page, 'project');

    await page.getByRole('button', { name: `Allow ${origin}` }).click();
    await page.getByRole('button', { name: `Remove ${origin}` }).waitFor();
    await page.getByRole('button', { name: 'Save changes' }).click();
    await page.getByRole('button', { name: 'Save and delete older files' }).click();
    await page.getByText('Settings saved').waitFor();
    const { project } = (await owner.get(`/projects/${owner.projectId}`)).body;
    expect(project).toMatchObject({
      retentionDays: 30,
      extraExtensions: ['tif', 'eml'],
      uploadCorsOrigins: expect.arrayContaining([origin]),
    });
  });

  test('a viewer is offered nothing but copying', async () => {
    await refuse('https://other.example.com');
    const page = await open(`/projects/${owner.projectId}`, await owner.addMember('viewer'));
    await page.getByText('https://other.example.com').waitFor();
    const buttons = page.getByRole('main').getByRole('button');
    expect(await buttons.evaluateAll((all) => all.map((button) => button.ariaLabel))).toEqual(['Copy']);
    await page.getByRole('main').getByRole('link', { name: 'Projects' }).click();
    await page.getByRole('table').getByText('1 refused').waitFor();
    expect(await page.getByRole('button', { name: 'New project' }).count()).toBe(0);
  });

  test('a list that fails to load says why, and can be tried again', async () => {
    const page = await openPage({ session: owner.session });
    await page.route('**/api/v1/workspaces/*/projects', (route) =>
      route.fulfill({ status: 502, body: '<h1>Bad gateway' }),
    );
    await page.goto(owner.pageUrl('/projects'));
    await page.getByText('HTTP 502').waitFor();
    await expectAccessible(page);
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('table').waitFor();
  });
});
