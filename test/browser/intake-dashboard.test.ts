import { buffer } from 'node:stream/consumers';
import type { Locator, Page } from 'playwright-core';
import sharp from 'sharp';
import { encode } from 'uqr';
import { beforeAll, describe, expect, it } from 'vitest';
import { png } from '../fixtures/index.ts';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
const link = (page: Page, name: string) => page.getByRole('main').getByRole('link', { name, exact: true });
const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });
const status = (page: Page, text: string) =>
  page.getByRole('main').getByText(text, { exact: true }).waitFor();

async function choose(page: Page, menu: string, name: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name }).click();
}

async function download(page: Page, control: Locator) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return buffer(await file.createReadStream());
}

describe.skipIf(!hasBrowser)('intakes in the dashboard', () => {
  const smtp = useSmtp();
  const receiver = useReceiver();
  const stowage = useStowage({ env: () => smtp.env });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  async function open(path: string, as = owner, options = {}) {
    const page = await openPage({ session: as.session, ...options });
    await page.goto(as.pageUrl(path));
    return page;
  }

  it('builds an intake with every setting, previews it and activates it', async () => {
    const maker = await newOwner(stowage);
    const { webhook } = (await maker.post('/webhooks', { url: receiver.url })).body;
    const page = await open('/intakes', maker);
    await page.getByText('No intakes yet').waitFor();
    await expectAccessible(page);
    await link(page, 'New intake').click();

    await page.getByLabel('Title').fill('Tenancy <b>papers</b>');
    await page.getByLabel('Welcome text').fill('This takes five minutes.');
    await page.getByLabel('Label of field 1').fill('Payslips');
    await page.getByLabel('Instructions').fill('The last three.');
    await page.getByLabel('At most').selectOption('3');
    await page.getByRole('checkbox', { name: 'Documents' }).check();
    await button(page, 'Add field').click();
    await page.keyboard.type('Photo');
    await page.getByRole('switch', { name: 'Required' }).click();
    await button(page, 'Add field').click();
    await page.keyboard.type('Passport');
    await button(page, 'Move Passport up').focus();
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Enter');
    await page.getByText('Passport is now 1 of 3').waitFor();

    await page.getByLabel('Reference', { exact: true }).selectOption('required');
    await page.getByRole('radio', { name: 'Password' }).check();
    await page.getByLabel('Password for visitors').fill('open sesame');
    await page.getByRole('radio', { name: '7 days' }).check();
    await page
      .getByLabel('Logo file')
      .setInputFiles({ name: 'a.svg', mimeType: 'image/svg+xml', buffer: Buffer.from('<svg/>') });
    await page.getByText('a.svg cannot be the logo').waitFor();
    await page
      .getByLabel('Logo file')
      .setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: Buffer.from(png(64, 32)) });
    await page.getByLabel('Colour', { exact: true }).fill('1A73E8');
    await page.getByLabel('Thank-you text').fill('We will be in touch.');
    await page.getByLabel('Folder').fill('../outside');
    await page.getByLabel('Largest file').fill('2.5');
    await page.getByLabel('Most submissions').fill('40');
    await page.getByLabel('Keep submissions for').fill('90');
    await page.getByLabel('Keep unsubmitted files for').fill('7');
    await page.getByLabel('Room for unsubmitted files').fill('100');
    await page.getByRole('switch', { name: 'Email me' }).click();
    await page.getByLabel('Linked webhook').selectOption(webhook.id);

    const preview = page.getByRole('region', { name: 'The visitor’s page' });
    await expect
      .poll(() => preview.textContent())
      .toMatch(/Tenancy <b>papers<\/b>.*five minutes.*Passport.*Payslips.*Photo/s);
    await expectAccessibleEverywhere(page, 'intake-builder');
    await page.getByLabel('Screen').selectOption('gate');
    await preview.locator('input[type=password]').waitFor();
    await page.getByLabel('Thank-you text').focus();
    await preview.getByText('We will be in touch.').waitFor();

    await button(page, 'Save and activate').click();
    await page.locator('[name=folderPath][aria-invalid=true]:focus').waitFor();
    await page.getByLabel('Folder').fill('tenants/new');
    await button(page, 'Save and activate').click();
    await page.getByText('No submissions yet').waitFor();

    const { items } = (await maker.get('/intakes')).body;
    expect(items).toMatchObject([
      {
        status: 'active',
        accessMode: 'password',
        hasPassword: true,
        folderPath: 'tenants/new',
        uploadFields: [
          { key: 'passport', required: true, maxFiles: 1, allowedCategories: [] },
          { key: 'payslips', description: 'The last three.', maxFiles: 3, allowedCategories: ['document'] },
          { key: 'photo', required: false },
        ],
        questions: { name: 'off', reference: 'required', note: 'off' },
        branding: { color: '#1a73e8', logoUrl: expect.any(String), thankYouText: 'We will be in touch.' },
        maxFileSize: 2.5 * 1024 ** 2,
        maxSubmissions: 40,
        retentionDays: 90,
        unsubmittedDays: 7,
        unsubmittedBytes: 100 * 1024 ** 2,
        notifyOwner: true,
        webhookId: webhook.id,
      },
    ]);
    expect((Date.parse(items[0].expiresAt) - Date.parse(items[0].createdAt)) / 86_400_000).toBeCloseTo(7, 1);
    expect(await page.getByLabel('Link', { exact: true }).inputValue()).toBe(items[0].url);
  });

  it('guards unsaved edits, and saves only what was edited', async () => {
    const intake = await activeIntake(owner, {
      accessMode: 'password',
      password: 'open sesame',
      expiresAt: '2099-01-02T03:04:05.678Z',
      maxFileSize: 1_000_001,
      uploadFields: [{ label: 'First' }, { label: 'Second' }],
    });
    const page = await open(intake.path, owner, { timezoneId: 'Asia/Kolkata' });
    await link(page, 'Edit').click();
    await page.getByTitle('Drag to reorder').last().dragTo(page.getByTitle('Drag to reorder').first());
    expect(await page.getByLabel('Closes at').inputValue()).toBe('2099-01-02T08:34');
    await page.getByLabel('Label of field 1').fill('Renamed');
    await link(page, 'Onboarding').click();
    await button(page, 'Keep editing').click();
    const asked = page.waitForEvent('dialog');
    await page.evaluate(() => void setTimeout(() => location.reload()));
    expect((await asked).type()).toBe('beforeunload');
    await (await asked).dismiss();

    const {
      uploadFields: [first, second],
      ...rest
    } = (await intake.change({ folderPath: 'by/a/colleague' })).data;
    await button(page, 'Save changes').click();
    await page.getByText('No submissions yet').waitFor();
    expect((await intake.read()).intake).toEqual({
      ...rest,
      uploadFields: [{ ...second, label: 'Renamed' }, first],
      updatedAt: expect.any(String),
    });
    await intake.visitor('open sesame');

    await link(page, 'Edit').click();
    await button(page, 'Remove First').click();
    await link(page, 'Onboarding').click();
    await button(page, 'Discard changes').click();
    await page.getByText('No submissions yet').waitFor();
    expect((await intake.read()).intake.uploadFields).toHaveLength(2);
  });

  it('saves a draft on a phone, and activates it only once its gate has an address', async () => {
    const page = await open('/intakes/new', owner, { viewport: PHONE });
    await page.getByLabel('Title').fill('From a phone');
    await page.getByLabel('Label of field 1').fill('Receipt');
    await page.getByRole('radio', { name: 'Listed addresses' }).check();
    await button(page, 'Preview').click();
    await page.getByRole('dialog').getByText('From a phone').waitFor();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await page.getByLabel('Title').press('Enter');
    await status(page, 'Draft');
    await button(page, 'Activate').click();
    await page.getByText('An email gate needs').waitFor();

    await link(page, 'Edit').click();
    await button(page, 'Save and activate').click();
    await page.getByText('Add at least one address').waitFor();
    await page.getByLabel('Allowed addresses').fill('Accounts <Accounts@example.com>; legal@example.com');
    await button(page, 'Save and activate').click();
    await page.getByRole('tab', { name: 'Recipients' }).click();
    await row(page, 'accounts@example.com').getByText('Nothing sent').waitFor();
    await status(page, 'Active');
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
      .fill(`"Office, Main" <BRANCH0@example.com>; ${addresses.join(', ')}\nnobody@`);
    await page.getByLabel('Message').fill('By Friday, please.');
    await page.getByText('23 addresses found').waitFor();
    await page.getByText('Left out').waitFor();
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
    await row(page, silent).getByText('Nothing sent').waitFor();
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
      'documents/lease.txt',
    );
    await button(sheet, 'Erase').click();
    await button(page, 'Erase submission').click();
    await row(page, done).getByText('Nothing sent').waitFor();
    expect((await owner.get(`/files/${fileId}/access`)).status).toBe(404);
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
