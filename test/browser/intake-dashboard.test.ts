import type { Locator } from 'playwright-core';
import sharp from 'sharp';
import { encode } from 'uqr';
import { beforeAll, describe, expect, it } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, PHONE } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import {
  button,
  choose,
  download,
  link,
  row,
  status,
  useDashboardPages,
} from './intake-dashboard-support.ts';

describe.skipIf(!hasBrowser)('intakes in the dashboard', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env });
  const open = useDashboardPages(() => owner);
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  it('activates, gives a QR code of the link, disables, duplicates and deletes', async () => {
    const intake = await draftIntake(owner, { name: 'Audit' });
    const page = await open(intake.path);
    await button(page, 'Activate').click();
    await status(page, 'Active');

    await button(page, 'QR code').click();
    await expectAccessibleEverywhere(page, 'intake-qr');
    const { data, size } = encode(intake.data.url, { ecc: 'M', border: 4 });
    for (const format of ['PNG', 'SVG']) {
      const image = await download(page, page.getByRole('link', { name: `Download ${format}` }));
      const modules = await sharp(image)
        .resize(size, size, { kernel: 'nearest' })
        .greyscale()
        .raw()
        .toBuffer();
      expect(
        [...modules].map((shade) => shade < 128),
        format,
      ).toEqual(data.flat());
    }
    await page.keyboard.press('Escape');

    await choose(page, 'More actions', 'Disable');
    await status(page, 'Disabled');
    expect((await intake.stranger().post('/submissions')).status).toBe(410);
    await choose(page, 'More actions', 'Duplicate');
    await button(page, 'Save draft').click();
    await page.getByRole('heading', { name: 'Audit (copy)' }).waitFor();
    await choose(page, 'More actions', 'Delete');
    await button(page, 'Delete intake').click();
    await row(page, 'Audit').getByText('Disabled').waitFor();
    await row(page, 'Audit (copy)').waitFor({ state: 'detached' });
    await expectAccessibleEverywhere(page, 'intake-list');
    await choose(page, 'Actions for Audit', 'Activate');
    await row(page, 'Audit').getByText('Active').waitFor();
  });

  it('mails a pasted list of more than 20, retries a failure and logs it all', async () => {
    const intake = await activeIntake(owner);
    const addresses = Array.from({ length: 23 }, (_, at) => `branch${at}@example.com`);
    smtp.refused.add('branch21@example.com');
    const page = await open(intake.path);
    await button(page, 'Share').click();
    await page
      .getByLabel('Addresses')
      .fill(
        `"Office, Main" <BRANCH0@example.com>; ${addresses.join(', ')}\nnobody@, b.example.test, first last@example.test`,
      );
    await page.getByLabel('Message').fill('By Friday, please.');
    await page.getByText('23 addresses found').waitFor();
    await page.getByText('Left out').waitFor();
    const leftOut = ['nobody@', 'b.example.test', 'first last@example.test'];
    expect(await page.getByRole('dialog').getByRole('listitem').allInnerTexts()).toEqual(leftOut);
    await expectAccessibleEverywhere(page, 'intake-share');
    await button(page, 'Send link').click();
    await page.getByRole('dialog', { name: 'Sent to 22 addresses' }).getByText('1 failed').waitFor();
    await expectAccessible(page);

    smtp.refused.clear();
    await button(page, 'Retry failed').click();
    await button(page, 'Send link').click();
    await button(page.getByRole('dialog', { name: 'Sent to 1 address' }), 'Done').click();
    expect(addresses.map((address) => smtp.mailsTo(address).length)).toEqual(addresses.map(() => 1));
    expect((await smtp.mailTo('branch21@example.com')).text).toMatch(
      new RegExp(`By Friday.*${intake.data.slug}`, 's'),
    );
    await page.getByRole('tab', { name: 'Mail log' }).click();
    await row(page, 'branch21@').getByText('Failed', { exact: true }).waitFor();
    expect(await row(page, 'branch').count()).toBe(24);
    await expectAccessibleEverywhere(page, 'intake-mail');
  });

  it('shows who sent what, reminds the rest, exports and erases', async () => {
    const [done, midway, silent] = ['done@example.com', 'midway@example.com', 'silent@example.com'];
    const questions = { name: 'optional', note: 'optional' };
    const intake = await activeIntake(owner, {
      accessMode: 'email_verify',
      allowedEmails: [done, midway, silent],
      questions,
    });
    const visitor = await intake.verified(smtp, done);
    const { fileId } = await visitor.upload('lease.txt', 'the lease');
    await visitor.finalize({ name: 'Tenant', note: '<i>Signed</i>' });
    await (await intake.verified(smtp, midway)).upload('half.txt');

    const page = await open(intake.path);
    await row(page, done).getByText('Submitted', { exact: true }).waitFor();
    await row(page, midway).getByText('Not submitted').waitFor();
    await expectAccessibleEverywhere(page, 'intake-inbox');
    expect(String(await download(page, link(page, 'Export CSV')))).toMatch(/done@example\.com.*Tenant/);
    const everything = String(await download(page, link(page, 'Download all')));
    expect(everything).toMatch(/^PK.*lease\.txt/s);
    expect(everything).not.toContain('half.txt');
    await page.getByLabel('Show').selectOption('not_submitted');
    await row(page, done).waitFor({ state: 'detached' });

    await page.getByRole('tab', { name: 'Recipients' }).click();
    await row(page, silent).getByText('No files yet').waitFor();
    await expectAccessibleEverywhere(page, 'intake-recipients');
    await button(page, 'Remind 2 outstanding').click();
    await button(page, 'Send reminder').click();
    await button(page, 'Done').click();
    expect([done, midway, silent].map((address) => smtp.mailsTo(address).length)).toEqual([1, 2, 1]);
    await button(page, 'Share').click();
    await page.getByRole('textbox', { name: 'Addresses' }).fill('late@example.com');
    await page.getByLabel('Add 1 address').check();
    await button(page, 'Send link').click();
    await button(page.getByRole('dialog', { name: 'Sent to 1 address' }), 'Done').click();
    await row(page, 'late@example.com').waitFor();

    await button(page, done).click();
    const sheet = page.getByRole('dialog', { name: done });
    await sheet.getByText('<i>Signed</i>').waitFor();
    await expectAccessibleEverywhere(page, 'intake-submission');
    expect(String(await download(page, button(sheet, 'Download lease.txt')))).toBe('the lease');
    expect(String(await download(page, sheet.getByRole('link', { name: 'Download ZIP' })))).toContain(
      'Documents/lease.txt',
    );
    await button(sheet, 'Erase').click();
    await button(page, 'Erase submission').click();
    await row(page, done).waitFor({ state: 'detached' });
    await button(page, 'Remind 3 outstanding').waitFor();
    await page.getByRole('tab', { name: 'Mail log' }).click();
    await row(page, silent).waitFor();
    expect(await row(page, done).count()).toBe(0);
    await page.getByLabel('Kind of mail').selectOption({ label: 'Notices' });
    await row(page, silent).waitFor({ state: 'detached' });
    expect(await page.getByRole('main').innerText()).toContain('No mail of this kind');
    expect((await owner.get(`/files/${fileId}/access`)).status).toBe(404);
  });

  it('orders the inbox by sending, closes a submission with Back, and counts what is left and what was deleted', async () => {
    const intake = await activeIntake(owner, { questions: { name: 'required' } });
    const [early, late] = [await intake.visitor(), await intake.visitor()];
    for (const visitor of [early, late]) await visitor.upload();
    const { fileId } = await early.upload('deleted.txt');
    await late.finalize({ name: 'Sent first' });
    await intake.change({ accessMode: 'one_time' });
    await early.finalize({ name: 'Sent last' });
    await intake.change({ accessMode: 'public' });
    await owner.delete(`/files/${fileId}`);

    const page = await open('/intakes', owner, { viewport: PHONE });
    await page.goto(owner.pageUrl(intake.path));
    await page.getByText('This one-time link has been used').waitFor();
    await row(page, 'Sent first').waitFor();
    expect(await page.getByRole('button', { name: /^Sent/ }).allInnerTexts()).toEqual([
      'Sent last',
      'Sent first',
    ]);
    await row(page, 'Sent last').getByText('1 file, 5 B (1 deleted)').waitFor();
    await button(page, 'Sent last').click();
    await page.getByText('1 file that arrived has since been deleted').waitFor();
    await expectAccessibleEverywhere(page, 'intake-deleted-file');
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(page.url()).toBe(owner.pageUrl(intake.path));

    for (const name of ['Sent last', 'Sent first']) {
      await button(page, name).click();
      await button(page, 'Erase').click();
      await button(page, 'Erase submission').click();
      await row(page, name).waitFor({ state: 'detached' });
      await page.waitForURL(owner.pageUrl(intake.path));
    }
    await page.getByText('No submissions left').waitFor();
    await page.getByText('0 (2 erased)').waitFor();
    await expectAccessible(page);
    await page.goBack();
    await page.waitForURL(owner.pageUrl('/intakes'));
  });

  it("keeps a colleague's fields and addresses, and says in plain words what it cannot save", async () => {
    const intake = await activeIntake(owner, {
      accessMode: 'email_verify',
      allowedEmails: ['a@example.test'],
    });
    const page = await open(`${intake.path}/edit`);
    const list = page.getByLabel('Allowed addresses');
    await page.getByLabel('Label of field 1').fill('Contracts');
    await list.fill('b@example.test, c(at)example.test, first last@example.test');
    await list.press('Enter');
    await page.getByText(/“c\(at\)example.test” is not.*“first last@example.test” is not/).waitFor();
    await list.fill('');
    await intake.change({
      allowedEmails: ['a@example.test', 'theirs@example.test'],
      uploadFields: [...intake.data.uploadFields, { label: 'Theirs' }],
    });
    await button(page, 'Save changes').click();
    await page.getByText('No submissions yet').waitFor();
    expect((await intake.read()).intake).toMatchObject({
      allowedEmails: ['a@example.test', 'theirs@example.test', 'b@example.test'],
      uploadFields: [{ label: 'Contracts' }, { label: 'Theirs' }],
    });

    await link(page, 'Edit').click();
    await list.fill(Array.from({ length: 50 }, (_, at) => `n${at}@example.test`).join(' '));
    await button(page, 'Save changes').click();
    await page.getByText('The list holds at most 50 addresses').waitFor();

    await page.getByRole('radio', { name: 'Password' }).check();
    await page.getByLabel('Password for visitors').fill('mine');
    await intake.change({ accessMode: 'password', password: 'theirs' });
    await button(page, 'Save changes').click();
    await page.getByText('somebody else changed the password').waitFor();
    await intake.visitor('theirs');
    await button(page, 'Save changes').click();
    await page.getByText('No submissions yet').waitFor();
    await intake.visitor('mine');
  });

  it('gives a viewer nothing to change', async () => {
    const intake = await activeIntake(owner, {
      name: 'Watched',
      accessMode: 'email_verify',
      allowedEmails: ['seen@example.com'],
    });
    await (await intake.verified(smtp, 'seen@example.com')).upload();
    const page = await open('/intakes', await owner.addMember('viewer'));
    const name = /New intake|actions|Edit|Share|Activate|Erase|Remind|Save/i;
    async function expectReadOnly(shown: Locator) {
      await shown.waitFor();
      expect(await page.getByRole('button', { name }).or(page.getByRole('link', { name })).count()).toBe(0);
    }
    await expectReadOnly(link(page, 'Watched'));
    await link(page, 'Watched').click();
    await expectReadOnly(button(page, 'seen@example.com'));
    await page.getByRole('tab', { name: 'Recipients' }).click();
    await expectReadOnly(page.getByText('0 of 1 submitted'));
    await button(page, 'seen@example.com').click();
    await expectReadOnly(button(page, 'Download a.txt'));
    await page.goto(owner.pageUrl(`${intake.path}/edit`));
    await expectReadOnly(page.getByText('Viewers cannot change intakes'));
  });

  it('says when the list cannot be loaded, or an intake is not there', async () => {
    const page = await open('/intakes/unknown');
    await page.getByRole('heading', { name: 'Not found' }).waitFor();
    await expectAccessible(page);
    await draftIntake(owner, { name: 'Back again' });
    await page.route('**/api/v1/workspaces/*/intakes', (route) =>
      route.fulfill({ status: 400, json: { message: 'Refused here.' } }),
    );
    await link(page, 'Intakes').click();
    await page.getByText('Refused here.').waitFor();
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await link(page, 'Back again').waitFor();
  });
});
