import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { png } from '../fixtures/index.ts';
import { photo } from '../fixtures/scenes.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, PHONE } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import { button, choose, link, row, status, useDashboardPages } from './intake-dashboard-support.ts';

describe.skipIf(!hasBrowser)('the intake builder', () => {
  const smtp = useSmtp();
  const receiver = useReceiver();
  const stowage = useStowage({ env: () => smtp.env });
  const open = useDashboardPages(() => owner);
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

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
    await row(page, 'accounts@example.com').getByText('No files yet').waitFor();
    await status(page, 'Active');
  });

  it('keeps the location of a photo out of the logo that visitors get', async () => {
    const intake = await activeIntake(owner);
    const page = await open(`${intake.path}/edit`);
    const buffer = await photo({ located: true });
    await page.getByLabel('Logo file').setInputFiles({ name: 'shop.jpg', mimeType: 'image/jpeg', buffer });
    const dataUrl = await page.getByAltText('Current logo').getAttribute('src');
    const { exif, width } = await sharp(Buffer.from(dataUrl.split(',')[1], 'base64')).metadata();
    expect({ exif, width }).toEqual({ exif: undefined, width: 600 });
  });

  it("starts from a ready-made template, in a language, and then from the workspace's own", async () => {
    const maker = await newOwner(stowage);
    const page = await open('/intakes/new', maker);
    const preview = page.getByRole('complementary', { name: 'Live preview' });
    const saved = async () => {
      await button(page, 'Save and activate').click();
      await status(page, 'Active');
      return (await maker.get('/intakes')).body.items[0];
    };
    await page.getByLabel('Folder', { exact: true }).fill('tenants');
    await button(page, 'Use a template').click();
    await page.getByRole('button', { name: /^Rental application/ }).click();
    await page.getByLabel('Language').selectOption('ar');
    await preview.locator('[dir=rtl]').getByText('إرسال الملفات').waitFor();
    const logo = { name: 'a.png', mimeType: 'image/png', buffer: Buffer.from(png(64, 32)) };
    await page.getByLabel('Logo file').setInputFiles(logo);
    await preview.locator('img').waitFor();
    if (process.env.STOWAGE_SCREENSHOTS_DIR) await expectAccessibleEverywhere(page, 'builder-template');
    const asked = {
      language: 'ar',
      review: true,
      folderPerSubmission: true,
      branding: { logoUrl: expect.any(String) },
      uploadFields: [{ key: 'proof-of-identity' }, { key: 'payslips', minFiles: 3 }, { required: false }],
      customQuestions: [{ key: 'email' }, { key: 'move-in', type: 'date' }, { key: 'people' }],
    };
    expect(await saved()).toMatchObject({ ...asked, folderPath: 'tenants' });

    await choose(page, 'More actions', 'Save as template');
    await page.getByLabel('Template name').fill('Flats');
    await button(page, 'Save template').dblclick();
    await page.getByText('Template saved').waitFor();
    await page.goto(maker.pageUrl('/intakes/new'));
    await button(page, 'Use a template').click();
    await button(page, 'Delete Flats').waitFor();
    await (process.env.STOWAGE_SCREENSHOTS_DIR
      ? expectAccessibleEverywhere(page, 'templates')
      : expectAccessible(page));
    await page.getByRole('button', { name: /^Flats/ }).click();
    await page.getByText('Filled in from “Flats”').waitFor();
    await button(page, 'Use a template').click();
    await button(page, 'Delete Flats').click();
    await button(page, 'Delete template').click();
    await page.getByText('None yet. In any').waitFor();
    await page.getByRole('dialog', { name: 'Templates' }).getByRole('button', { name: 'Close' }).click();
    expect(await saved()).toMatchObject({ ...asked, folderPath: '' });
  });
});
