import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner, PASSWORD } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

describe.skipIf(!hasBrowser)('limited members, addresses and deletion', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage, { name: 'Studio' });
  });

  test('an admin who is limited to a project is shown only what works for them', async () => {
    await owner.post('/projects', { name: 'Payroll' });
    const form = await activeIntake(owner, { name: 'Papers' });
    const admin = await owner.addMember('admin');
    const team = await openPage({ session: owner.session });
    await team.goto(owner.pageUrl('/team'));
    await press(team, `Actions for ${admin.email}`);
    await team.getByRole('menuitem', { name: 'Change role or projects' }).click();
    await team.getByText('Chosen projects').click();
    await team.getByRole('checkbox', { name: 'Default' }).check();
    await expectAccessibleEverywhere(team, 'member-projects');
    await press(team, 'Save');
    await team.getByRole('row').filter({ hasText: admin.email }).getByText('Default').waitFor();

    const page = await openPage({ session: admin.session });
    const refused: string[] = [];
    page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
    await page.goto(owner.pageUrl());
    await page.waitForURL(/\/files/);
    const links = page.getByRole('navigation', { name: 'Main' }).getByRole('link');
    expect(await links.allInnerTexts()).toEqual([
      'Files',
      'Intakes',
      'Projects',
      'Access tokens',
      'API reference',
    ]);
    await links.getByText('Access tokens').click();
    await heading(page, 'Access tokens');
    await links.getByText('Projects').click();
    await page.getByRole('link', { name: 'Default' }).waitFor();
    expect(await page.getByText(/Payroll|New project/).count()).toBe(0);
    await page.getByRole('link', { name: 'Default' }).click();
    await heading(page, 'Delete this project');
    await links.getByText('Intakes').click();
    await page.getByRole('link', { name: form.data.name }).click();
    await heading(page, form.data.name);
    await page.goto(owner.pageUrl('/intakes/new'));
    await press(page, 'Use a template');
    await heading(page, 'Ready-made');
    await page.goto(owner.pageUrl('/team'));
    await heading(page, 'This page is about the whole workspace');
    expect(refused).toEqual([]);
  });

  test('an owner changes their address, deletes their workspace, and then their account', async () => {
    const leaver = await newOwner(stowage, { name: 'Side project' });
    const page = await openPage({ session: leaver.session });
    const dialog = page.getByRole('dialog');
    await page.goto(leaver.pageUrl('/account'));
    await press(page, 'Change address');
    await dialog.getByLabel('New address').fill('moved@example.com');
    await dialog.getByLabel('Your password').fill(PASSWORD);
    await press(page, 'Send the link');
    await page.getByText('Open the link for moved@example.com').waitFor();
    await expectAccessibleEverywhere(page, 'people-account');
    await page.goto((await smtp.mailTo('moved@example.com')).links[0]);
    await heading(page, 'Confirm your new address');
    await press(page, 'Change my address');
    await heading(page, 'Your address has changed');

    await page.goto(leaver.pageUrl('/team'));
    await press(page, 'Delete workspace');
    await dialog.getByLabel('Your password').fill(PASSWORD);
    expect(await dialog.getByRole('button', { name: 'Delete everything' }).isDisabled()).toBe(true);
    await dialog.getByLabel('to confirm').fill('Side project');
    await expectAccessibleEverywhere(page, 'people-delete');
    await press(page, 'Delete everything');
    await heading(page, 'You are in no workspace');

    await press(page, 'Delete account');
    await dialog.getByLabel('Your password').fill(PASSWORD);
    await press(page, 'Delete my account');
    await heading(page, 'Sign in');
    expect(await stowage.sql("select 1 from users where email = 'moved@example.com'")).toEqual([]);
  });
});
