// The dashboard among colleagues, on a slow line and under quick fingers.
import type { Locator, Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser } from '../support/browser.ts';
import { callApi } from '../support/client.ts';
import { Dashboard, newOwner, signIn } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';
import { button, choose, download, link, row, useDashboardPages } from './intake-dashboard-support.ts';

const visit = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name }).click();
const dialog = (page: Page, name: string) => page.getByRole('dialog', { name });

/** Both come before the page can show the first. */
const clickTwice = (control: Locator) =>
  control.evaluate((element: HTMLElement) => {
    element.click();
    element.click();
  });

describe.skipIf(!hasBrowser)("the dashboard's forms and dialogs", () => {
  const stowage = useStowage();
  const open = useDashboardPages(() => owner);
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage, { name: 'Studio' });
  });

  it('follows a promotion, and tells a member who is removed', async () => {
    const member = await owner.addMember('viewer');
    const path = `/members/${await member.userId()}`;
    const page = await open('/projects', member);
    await page.getByRole('table').waitFor();
    await owner.patch(path, { role: 'admin' });
    await visit(page, 'Team');
    await page.getByText('Your role in Studio is now admin').waitFor();
    await button(page, 'Invite').click();
    await page.getByLabel('Email').fill('late@example.com');
    await owner.patch(path, { role: 'member' });
    await button(page, 'Create link').click();
    await page.getByText('this needs the role admin or owner').waitFor();
    await page.locator('tr', { hasText: '(you)' }).getByText('Member', { exact: true }).waitFor();
    await page.reload();
    await page.getByRole('table').waitFor();

    await owner.delete(path);
    await visit(page, 'Projects');
    await page.getByRole('heading', { name: 'You are no longer a member of Studio' }).waitFor();
    expect(await page.getByRole('table').count()).toBe(0);
    await expectAccessibleEverywhere(page, 'removed');
  });

  it("keeps a colleague's origins, asks before replacing their name, and asks before leaving", async () => {
    const path = `/projects/${owner.projectId}`;
    const [mine, allowed, theirs] = ['mine', 'allowed', 'theirs'].map((host) => `https://${host}.test`);
    await owner.patch(path, { uploadCorsOrigins: [] });
    await owner.client.put((await owner.client.session()).uploadUrl, 'hello', 'text/plain', {
      origin: allowed,
    });
    await expect.poll(async () => (await owner.get(path)).body.project.refusedOrigins).toHaveLength(1);
    const page = await open(path);
    await page.getByLabel('Allowed origins').fill(mine);
    await page.getByLabel('Name', { exact: true }).fill('Mine');
    await button(page, `Allow ${allowed}`).click();
    await button(page, `Remove ${allowed}`).waitFor();
    await visit(page, 'Team');
    await button(page, 'Keep editing').click();

    await owner.patch(path, { name: 'Theirs', uploadCorsOrigins: [allowed, theirs] });
    await button(page, 'Save changes').click();
    await page.getByText('somebody else changed the name to “Theirs”').waitFor();
    expect((await owner.get(path)).body.project.name).toBe('Theirs');
    await expectAccessibleEverywhere(page, 'project-clash');
    await button(page, 'Save changes').click();
    await page.getByText('Settings saved').waitFor();
    expect((await owner.get(path)).body.project).toMatchObject({
      name: 'Mine',
      uploadCorsOrigins: [allowed, theirs, mine],
    });

    await visit(page, 'Team');
    await page.getByLabel('Workspace name').fill('Atelier');
    await owner.patch('', { name: 'Workshop' });
    await button(page, 'Save name').click();
    await page.getByText('somebody else changed the name to “Workshop”').waitFor();
    await visit(page, 'Projects');
    await button(page, 'Discard changes').click();
    await link(page, 'Mine').waitFor();
  });

  it('makes one of each on two instant clicks, and tells projects of one name apart', async () => {
    const name = 'Two  spaces';
    const named = async (path: string) =>
      (await owner.get(path)).body.items.filter((item) => item.name === name);
    const page = await open('/projects');
    await button(page, 'New project').click();
    await page.getByLabel('Name').fill(name);
    await clickTwice(button(page, 'Create project'));
    await page.getByText('Project created').waitFor();
    expect(await named('/projects')).toHaveLength(1);
    const { project } = (await owner.post('/projects', { name: 'Two spaces' })).body;

    await visit(page, 'Intakes');
    await link(page, 'New intake').click();
    await page.getByLabel('Title').fill(name);
    await page.getByLabel('Label of field 1').fill('Scan');
    await page.getByLabel('Project').selectOption({ label: `Two spaces (ID …${project.id.slice(-6)})` });
    await clickTwice(button(page, 'Save draft'));
    await page.getByText('Intake saved').waitFor();
    expect(await named('/intakes')).toMatchObject([{ projectId: project.id }]);

    await visit(page, 'API keys');
    await button(page, 'New key').click();
    await page.getByLabel('Name').fill(name);
    await clickTwice(button(page, 'Create key'));
    await dialog(page, 'Your new API key').waitFor();
    await page.keyboard.press('Escape');
    await dialog(page, 'Have you copied it?').waitFor();
    await expectAccessibleEverywhere(page, 'key-question');
    await button(page, 'Go back').click();
    await page.goBack();
    await button(page, 'Go back').click();
    await button(page, 'Done').click();
    expect(await named('/api-keys')).toHaveLength(1);

    await page.goto(owner.pageUrl(`/projects/${(await named('/projects'))[0].id}`));
    await button(page, 'Delete project').click();
    await page.getByRole('dialog').getByRole('textbox').fill('Two spaces');
    await page.keyboard.press('Enter');
    await page.getByText('Project deleted').waitFor();
  });

  it('shows the secret of a slow rotation, warns of a second, and resends a failed test', async () => {
    const receiver = await startReceiver();
    const path = `/webhooks/${(await owner.post('/webhooks', { url: receiver.url })).body.webhook.id}`;
    const page = await open(path);
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route('**/rotate-secret', (route) => released.then(() => route.continue()));
    await choose(page, 'More actions', 'Rotate secret');
    await button(page, 'Rotate secret').click();
    await expect.poll(() => button(page, 'Cancel').isDisabled()).toBe(true);
    await page.keyboard.press('Escape');
    release();
    expect(await page.getByRole('textbox', { name: 'Signing secret' }).inputValue()).toMatch(/^whsec_/);
    await button(page, 'Done').click();
    await choose(page, 'More actions', 'Rotate secret');
    await page.getByText('The secret from before the last rotation stops at once').waitFor();
    await expectAccessibleEverywhere(page, 'second-rotation');
    await button(page, 'Cancel').click();

    await button(page, 'Edit').click();
    await page.getByLabel('Description').fill('Mine');
    await page.keyboard.press('Escape');
    await button(page, 'Keep editing').click();
    await owner.patch(path, { events: ['file.deleted'] });
    await button(page, 'Save').click();
    await page.getByText('Endpoint saved').waitFor();
    expect((await owner.get(path)).body.webhook).toMatchObject({
      description: 'Mine',
      events: ['file.deleted'],
    });

    receiver.respond = 500;
    await button(page, 'Send test event').click();
    await page.getByRole('dialog').getByText('Failed', { exact: true }).waitFor();
    await page.goBack();
    receiver.respond = 200;
    await button(page, 'Resend failed').click();
    await button(page, 'Resend').click();
    await page.getByText('Resending 1 event').waitFor();
    await receiver.request(2);
  });

  it('takes a typed date in the audit log, whose entries say who changed what', async () => {
    await callApi(stowage.url, 'POST', '/auth/sign-in/email', { email: owner.email, password: 'wrong' });
    await owner.api('PATCH', `/admin/workspaces/${owner.workspaceId}`, {
      overrides: { monthlyUploads: 9000 },
    });
    const page = await open('/audit', owner, { locale: 'en-US' });
    await row(page, 'with a wrong password').getByRole('cell', { name: 'unknown' }).waitFor();
    await row(page, 'uploads a month from').getByText('to 9,000').waitFor();
    await expectAccessible(page);
    const to = page.getByLabel('To', { exact: true });
    await to.pressSequentially('03142001');
    await page.getByText('Nothing matches').waitFor();
    await page.waitForURL(/to=2001-03-14/);
    await button(page, 'Clear the filters').click();
    await expect.poll(() => to.inputValue()).toBe('');
  });

  it('exports every workspace from that tab, and nothing once the session has ended', async () => {
    const other = await stowage.workspace();
    for (const client of [owner.client, other]) await client.upload();
    const browser = new Dashboard(stowage, owner.client, owner.email, await signIn(stowage.url, owner.email));
    const page = await open('/usage?tab=all', browser);
    const exported = String(await download(page, link(page, 'Export CSV')));
    for (const { workspaceId } of [owner, other]) expect(exported).toContain(workspaceId);

    const saved: string[] = [];
    page.on('download', (file) => saved.push(file.suggestedFilename()));
    // The session ends just as the link is used, before the page can notice by itself.
    await page.route('**/admin/workspaces?limit=1', async (route) => {
      await browser.api('POST', '/auth/sign-out', {});
      await route.continue();
    });
    await link(page, 'Export CSV').click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect(saved).toEqual([]);
  });

  it('invites an address with an internationalized domain', async () => {
    const page = await open('/team');
    await button(page, 'Invite').click();
    await page.getByLabel('Email').pressSequentially('ivan@пример.рф');
    await button(page, 'Create link').click();
    await dialog(page, 'Pass this link on').getByText('ivan@xn--e1afmkfd.xn--p1ai').waitFor();
  });
});
