import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newAddress, newOwner, PASSWORD, signIn } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const NEW_PASSWORD = 'another long password';

const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

async function choose(page: Page, email: string, action: string) {
  await press(page, `Actions for ${email}`);
  await page.getByRole('menuitem', { name: action }).click();
}

describe.skipIf(!hasBrowser)('account, team and audit pages', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage, { email: 'owner@example.com', name: 'Studio' });
  });

  test('signing in by keyboard returns to the page that was asked for', async () => {
    const page = await openPage();
    await page.goto(owner.pageUrl('/team'));
    await heading(page, 'Sign in');
    await page.keyboard.type(owner.email);
    await page.keyboard.press('Tab');
    await page.keyboard.type('wrong\n');
    await page.getByRole('alert').getByText('The address or the password is wrong.').waitFor();
    await expectAccessibleEverywhere(page, 'sign-in');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await heading(page, 'Team');
  });

  test('a forgotten password is reset by mail, once', async () => {
    const { email } = await owner.addMember('member');
    const page = await openPage();
    await page.goto(`${stowage.url}/sign-in`);
    await page.getByRole('link', { name: 'Forgot your password?' }).click();
    await heading(page, 'Reset your password');
    await page.getByLabel('Email').fill(email);
    await press(page, 'Send the link');
    await heading(page, 'Check your mail');
    await expectAccessible(page);

    const [link] = (await smtp.mailTo(email)).links;
    await page.goto(link);
    await page.getByLabel('New password').fill(NEW_PASSWORD);
    await expectAccessible(page);
    await press(page, 'Save and sign in');
    await page.waitForURL(owner.pageUrl());
    await page.goto(link);
    await heading(page, 'This link does not work');
    await expectAccessible(page);
  });

  test('a user changes their name and password', async () => {
    const member = await owner.addMember('member');
    const page = await openPage({ session: member.session });
    await page.goto(member.pageUrl('/account'));
    await page.getByLabel('Your name').fill('<i>Editor</i>');
    await press(page, 'Save name');
    await page.getByRole('complementary').getByText('<i>Editor</i>').waitFor();
    await page.getByLabel('Current password').fill('wrong');
    await page.getByLabel('New password').fill(NEW_PASSWORD);
    await press(page, 'Change password');
    await page.getByText('That is not your current password.').waitFor();
    await expectAccessibleEverywhere(page, 'account');
    await page.getByLabel('Current password').fill(PASSWORD);
    await press(page, 'Change password');
    await page.getByText('Changed your password').first().waitFor();
    await signIn(stowage.url, member.email, NEW_PASSWORD);
  });

  test('an owner invites somebody who has an account, changes their role and removes them', async () => {
    const { email } = await newOwner(stowage, { email: newAddress('partner') });
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/team'));
    await press(page, 'Invite');
    await page.getByLabel('Email').fill(email);
    await expectAccessibleEverywhere(page, 'invite');
    await press(page, 'Send invitation');
    await heading(page, 'Invitation sent');
    await press(page, 'Done');
    await page.getByRole('table', { name: 'Open invitations' }).getByText(email).waitFor();
    await expectAccessibleEverywhere(page, 'team');

    const guest = await openPage();
    await guest.goto((await smtp.mailTo(email)).links[0]);
    await guest.getByLabel('Password').fill(PASSWORD);
    await expectAccessibleEverywhere(guest, 'invitation');
    await press(guest, 'Sign in and join');
    await guest.waitForURL(owner.pageUrl());

    await page.reload();
    await choose(page, email, 'Change role');
    await page.getByRole('radio', { name: /^Admin/ }).check();
    await press(page, 'Save');
    const row = page.getByRole('row').filter({ hasText: email });
    await row.getByText('Admin').waitFor();
    await choose(page, email, 'Remove');
    await press(page, 'Remove');
    await page.getByText('Removed the member').first().waitFor();
    await choose(page, owner.email, 'Leave workspace');
    await press(page, 'Leave');
    await page.getByText('is the only owner').waitFor();
  });

  test('somebody who leaves their only workspace is told what to do', async () => {
    const viewer = await owner.addMember('viewer');
    const page = await openPage({ session: viewer.session });
    await page.goto(viewer.pageUrl('/team'));
    await choose(page, viewer.email, 'Leave workspace');
    await press(page, 'Leave');
    await heading(page, 'You are in no workspace');
    await press(page, 'Sign out');
    await heading(page, 'Sign in');
  });

  test('the audit log filters, and keeps its filters in the address', async () => {
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/audit'));
    await page.getByRole('table').waitFor();
    await expectAccessibleEverywhere(page, 'audit');
    await page.getByLabel('Event').selectOption({ label: 'API key created' });
    await page.waitForURL(/action=api_key\.created/);
    await page.reload();
    await expect
      .poll(() => page.locator('tbody tr').allInnerTexts())
      .toEqual([expect.stringContaining('First key')]);
    await page.getByLabel('To', { exact: true }).fill('2001-01-01');
    await press(page, 'Clear the filters');
    await expect.poll(() => page.locator('tbody tr').count()).toBeGreaterThan(1);
  });

  test('the administrator makes a workspace and renames it', async () => {
    const page = await openPage({ session: owner.session });
    await page.goto(`${stowage.url}/new-workspace`);
    await page.getByLabel('Name').fill('Clients');
    await page.getByLabel('Plan').selectOption('pro');
    await expectAccessible(page);
    await press(page, 'Create workspace');
    await page.getByRole('complementary').getByRole('link', { name: 'Team' }).click();
    await page.getByLabel('Workspace name').fill('Customers');
    await press(page, 'Save name');
    await page.getByRole('complementary').getByText('Customers').waitFor();
    expect((await owner.api('GET', '/me')).body.workspaces[1]).toMatchObject({
      name: 'Customers',
      plan: 'pro',
    });
  });
});
