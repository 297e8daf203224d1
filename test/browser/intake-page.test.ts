import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { LANGUAGES } from '../../src/contract/intakes/languages/index.ts';
import { eicar, jpeg } from '../fixtures/index.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import {
  fileOf,
  IntakePage,
  ON_A_PHONE,
  pdfNamed,
  photoNamed,
  RENTAL_FIELDS,
} from './intake-page-support.ts';

const HOUR = 3_600_000;

it('keeps the whole page, fonts and the largest language included, under 100 kB gzipped', () => {
  const built = fileURLToPath(new URL('../../dist/web/intake', import.meta.url));
  const assets = readdirSync(join(built, 'assets')).filter((name) => !name.endsWith('.gz'));
  const names = ['index.html', ...assets.map((name) => `assets/${name}`)];
  const sizeOf = (name: string) => gzipSync(readFileSync(join(built, name))).length;
  // A visitor loads only one of these, as intake-languages.test.ts checks.
  const languages = names.filter((name) => LANGUAGES.some((code) => name.startsWith(`assets/${code}-`)));
  const shared = names.filter((name) => !languages.includes(name));
  expect(shared.some((name) => name.endsWith('.js'))).toBe(true);
  const bytes = shared.reduce((sum, name) => sum + sizeOf(name), Math.max(...languages.map(sizeOf)));
  expect(bytes).toBeLessThan(100_000);
});

describe.skipIf(!hasBrowser)('the intake page', () => {
  const smtp = useSmtp();
  const receiver = useReceiver();
  const stowage = useStowage({ env: () => smtp.env, movableClock: true });
  const openPage = useBrowser();
  let owner: Dashboard;

  beforeAll(async () => {
    owner = await newOwner(stowage);
    await receiver.register(stowage, owner);
  });

  async function visit(settings = {}, options: object = ON_A_PHONE) {
    return new IntakePage(await openPage(options), await activeIntake(owner, settings)).open();
  }

  it('takes a passport, three payslips and a photo through a public link, and then another submission', async () => {
    const logo = await sharp({ create: { width: 120, height: 60, channels: 3, background: '#345' } })
      .png()
      .toBuffer();
    const visitor = await visit({
      name: 'Rental application',
      uploadFields: RENTAL_FIELDS,
      questions: { name: 'required', note: 'optional' },
      branding: {
        logo: `data:image/png;base64,${logo.toString('base64')}`,
        color: '#ffd400',
        welcomeText: 'It takes <b>two</b> minutes.',
        thankYouText: 'We reply within a day.',
      },
    });
    const { page } = visitor;
    expect(await page.title()).toBe('Rental application');
    await visitor.shows('It takes <b>two</b> minutes.');
    await expect
      .poll(() => page.locator('img').evaluate((img: HTMLImageElement) => img.naturalWidth))
      .toBeGreaterThan(0);

    await visitor.press('Send files');
    await visitor.field('Passport').and(page.locator(':focus')).getByText('Add a file here').waitFor();
    await visitor.shows('Fill this in');
    expect(await visitor.field('Photo').getByText('Add a file here').count()).toBe(0);
    await expectAccessibleEverywhere(page, 'intake-page-empty');

    const passport = [pdfNamed('<b>报告 #1.PDF')];
    const payslips = [photoNamed('image.jpg', 'one'), photoNamed('image.jpg', 'two'), pdfNamed('march.pdf')];
    const photo = [photoNamed('image.jpg', 'three')];
    await visitor.pick('Passport', passport);
    await visitor.pick('Payslips', payslips.slice(0, 1));
    await visitor.pick('Payslips', payslips.slice(1));
    await visitor.pick('Photo', photo, 'Take a photo');
    await page.getByLabel('Your name').fill('Applicant');
    await visitor.ready(5);
    await visitor.shows('2 of 2 required items added');
    await expectAccessibleEverywhere(page, 'intake-page-filled');

    await visitor.send(5);
    await visitor.shows('We reply within a day.');
    await expectAccessibleEverywhere(page, 'intake-page-receipt');
    await page.reload();
    const { submission, event } = await visitor.expectDelivered(receiver, { passport, payslips, photo });
    expect([submission.answers, event.answers]).toEqual([{ name: 'Applicant' }, { name: 'Applicant' }]);
    expect(event.submitter).toBeUndefined();

    await visitor.press('Send more files');
    expect(await page.getByLabel('Your name').inputValue()).toBe('');
    await visitor.pick('Passport', passport);
    await visitor.pick('Payslips', passport);
    await page.getByLabel('Your name').fill('Guarantor');
    await visitor.send(2);
    await visitor.expectDelivered(receiver, { passport, payslips: passport });
    expect(await visitor.intake.items('/submissions')).toHaveLength(2);
  });

  it('asks for the password once', async () => {
    const visitor = await visit({ accessMode: 'password', password: 'open sesame' });
    const { page } = visitor;
    await page.getByLabel('Password').fill('wrong');
    await visitor.press('Continue');
    await visitor.shows('That is not the password');
    await expectAccessibleEverywhere(page, 'intake-page-password');
    await page.getByLabel('Password').fill('open sesame');
    await page.getByLabel('Password').press('Enter');
    await visitor.field('Documents').waitFor();
    await page.reload();
    const documents = [pdfNamed('contract.pdf')];
    await visitor.pick('Documents', documents);
    await visitor.send(1);
    await visitor.expectDelivered(receiver, { documents });
  });

  it('verifies an address by a mailed code, and resumes on another device', async () => {
    const email = newAddress('visitor');
    const visitor = await visit({ accessMode: 'email_verify', allowedEmails: [email] });
    const codeIn = async (nth: number) =>
      /\d{6}/.exec((await smtp.mailTo(email, nth)).subject)?.[0] as string;
    const { page } = visitor;
    await page.getByLabel('Email address').fill('nobody');
    await visitor.press('Email me a code');
    await visitor.shows('Enter an email address');
    await expectAccessibleEverywhere(page, 'intake-page-email');
    await page.getByLabel('Email address').fill(` ${email.toUpperCase()} `);
    await visitor.press('Email me a code');
    await visitor.shows('Check your email');
    const first = await codeIn(1);

    await page.reload();
    const input = page.locator('input[autocomplete="one-time-code"]');
    await input.fill(first === '000000' ? '111111' : '000000');
    await visitor.shows('That code is wrong');
    await expectAccessibleEverywhere(page, 'intake-page-code');
    await page.clock.setFixedTime(Date.now() + 60_000);
    await visitor.press('Send a new code');
    await visitor.shows('We sent a new code');
    await input.fill((await codeIn(2)).replace(/.../, '$& '));
    await visitor.shows(`Sending as ${email}`);
    const documents = [pdfNamed('from-phone.pdf'), pdfNamed('from-laptop.pdf')];
    await visitor.pick('Documents', documents.slice(0, 1));
    await visitor.ready(1);
    await visitor.press('Not you?');
    await page.getByLabel('Email address').waitFor();

    const laptop = await new IntakePage(await openPage(), visitor.intake).open();
    await laptop.page.getByLabel('Email address').fill(email);
    await laptop.press('Email me a code');
    await laptop.page.getByLabel('6-digit code').fill(await codeIn(3));
    await laptop.ready(1);
    await laptop.pick('Documents', documents.slice(1));
    await laptop.send(2);
    const { submission, event } = await laptop.expectDelivered(receiver, { documents });
    expect([submission.submitterEmail, event.submitter]).toEqual([email, { email }]);
  });

  it('uses up a one-time link, and shows the receipt only to its sender', async () => {
    const visitor = await visit({ accessMode: 'one_time' });
    const rival = await new IntakePage(await openPage(ON_A_PHONE), visitor.intake).open();
    await rival.pick('Documents', [pdfNamed('late.pdf')]);
    await rival.ready(1);
    const documents = [pdfNamed('once.pdf')];
    await visitor.pick('Documents', documents);
    await visitor.send(1);
    await visitor.page.reload();
    await visitor.expectDelivered(receiver, { documents });
    expect(await visitor.page.getByRole('button', { name: 'Send more files' }).count()).toBe(0);

    await rival.press('Send files');
    await rival.shows('This link has been used');
    await expectAccessibleEverywhere(rival.page, 'intake-page-used');
  });

  it('explains wrong files before it sends anything', async () => {
    const visitor = await visit({ uploadFields: RENTAL_FIELDS, maxFileSize: 4096 });
    const writes: string[] = [];
    visitor.page.on('request', (request) => request.method() === 'GET' || writes.push(request.url()));
    await visitor.pick('Payslips', [
      fileOf('song.mp3', 'x'),
      fileOf('empty.pdf', ''),
      fileOf('huge.pdf', 'x'.repeat(4097)),
      fileOf('Scans', 'x'),
    ]);
    await visitor.row('song.mp3').getByText('Only documents or images go here, not .mp3 files.').waitFor();
    await visitor.row('empty.pdf').getByText('This file is empty').waitFor();
    await visitor.row('huge.pdf').getByText('over the limit of 4 KB').waitFor();
    await visitor.row('Scans').getByText('This is a folder').waitFor();
    await visitor.page.getByRole('status').getByText('empty.pdf: This file is empty').waitFor();
    await expectAccessibleEverywhere(visitor.page, 'intake-page-wrong-files');
    expect(writes).toEqual([]);

    await visitor.pick('Payslips', ['1.pdf', '2.pdf', '3.pdf', '4.pdf'].map(pdfNamed));
    await visitor.row('4.pdf').getByText('Only 3 files can go here').waitFor();
    await visitor.ready(3);
    expect(await visitor.row('song.mp3').count()).toBe(1);
  });

  it('holds back the submission when a file is rejected, and takes a good one in its place', async () => {
    const visitor = await visit({ uploadFields: [{ label: 'Documents', maxFiles: 3 }] });
    await visitor.pick('Documents', [
      fileOf('notes.txt', eicar()),
      fileOf('scan.png', pdfNamed('scan').buffer),
      pdfNamed('good.pdf'),
    ]);
    await visitor.press('Send files');
    await visitor.row('notes.txt').getByText('did not pass the security check').waitFor();
    await visitor.row('scan.png').getByText(/PDF/).waitFor();
    await visitor.shows(/Replace or remove .* before you send/);
    await expectAccessibleEverywhere(visitor.page, 'intake-page-rejected');

    const documents = [fileOf('scan.jpg', jpeg), pdfNamed('good.pdf')];
    await visitor.pick('Documents', documents.slice(0, 1), /Replace.*scan\.png/);
    await visitor.press('Remove notes.txt');
    await visitor.ready(2);
    await expect.poll(() => visitor.page.getByRole('listitem').count()).toBe(2);
    await visitor.page.reload();
    await visitor.ready(2);
    await visitor.send(2);
    await visitor.expectDelivered(receiver, { documents });
  });

  it('takes files as phones and browsers name them, and an extra type once the project lists it', async () => {
    const visitor = await visit({
      uploadFields: [{ label: 'Photos', maxFiles: 5, allowedCategories: ['image'] }],
    });
    const scan = fileOf('scan.tif', await sharp(jpeg).tiff().toBuffer());
    const pasted = { ...photoNamed('blob'), mimeType: 'image/jpeg' };
    await visitor.pick('Photos', [photoNamed('photo.jfif'), photoNamed('IMG_1.HEIC'), pasted, scan]);
    await visitor.row('scan.tif').getByText('.tif files cannot be sent').waitFor();
    await visitor.ready(3);
    await owner.patch(`/projects/${owner.projectId}`, { extraExtensions: ['tif'] });
    await visitor.page.reload();
    await visitor.pick('Photos', [scan]);
    expect(await visitor.page.locator('input[multiple]').getAttribute('accept')).toMatch(/\.tif,.*\.jfif/);
    await visitor.send(4);
    const stored = (await visitor.intake.items('/files')).map(({ name }) => name);
    expect(stored.sort()).toEqual(['IMG_1.jpg', 'blob.jpg', 'photo.jpg', 'scan.tif']);
  });

  it('works by dropping and by keyboard alone', async () => {
    const visitor = await visit({}, {});
    const { page } = visitor;
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['dropped'], 'dropped.txt'));
      transfer.items.add(new File(['mistake'], 'mistake.txt'));
      return transfer;
    });
    await visitor.field('Documents').dispatchEvent('drop', { dataTransfer });
    await visitor.ready(2);
    const tabTo = async (name: string) => {
      const focused = page.getByRole('button', { name }).and(page.locator(':focus'));
      for (let presses = 0; presses < 4 && (await focused.count()) === 0; presses++)
        await page.keyboard.press('Tab');
      await focused.waitFor();
    };
    await tabTo('Remove mistake.txt');
    await page.keyboard.press('Enter');
    await visitor.row('mistake.txt').waitFor({ state: 'detached' });
    const chooser = page.waitForEvent('filechooser');
    await tabTo('Add another');
    await page.keyboard.press('Space');
    await (await chooser).setFiles(pdfNamed('typed.pdf'));
    await visitor.ready(2);
    await tabTo('Send files');
    await page.keyboard.press('Enter');
    await page.locator('h2:focus', { hasText: '2 files sent' }).waitFor();
    await visitor.expectDelivered(receiver, {
      documents: [fileOf('dropped.txt', 'dropped'), pdfNamed('typed.pdf')],
    });
  });

  it('keeps the files, and shows what is new, when the owner edits the intake midway', async () => {
    const visitor = await visit({ uploadFields: RENTAL_FIELDS });
    const [passport, payslips, contract] = ['passport.pdf', 'may.pdf', 'contract.pdf'].map((name) => [
      pdfNamed(name),
    ]);
    await visitor.pick('Passport', passport);
    await visitor.pick('Payslips', payslips);
    await visitor.ready(2);
    const [first] = visitor.intake.data.uploadFields;
    await visitor.intake.change({
      uploadFields: [{ label: 'Contract' }, { ...first, label: 'Identity' }],
      questions: { reference: 'required' },
    });

    await visitor.press('Send files');
    await visitor.field('Contract').getByText('Add a file here').waitFor();
    await visitor.field('Identity').getByText('passport.pdf').waitFor();
    await visitor.field('Payslips').getByText('no longer asked for').waitFor();
    await expectAccessibleEverywhere(visitor.page, 'intake-page-edited');
    await visitor.pick('Contract', contract);
    await visitor.page.getByLabel('Reference').fill('A-17');
    await visitor.send(3);
    const { event } = await visitor.expectDelivered(receiver, { passport, payslips, contract });
    expect(event.answers).toEqual({ reference: 'A-17' });
  });

  it('says so when the intake closes midway, and carries on when it opens again', async () => {
    const visitor = await visit();
    await visitor.pick('Documents', [pdfNamed('first.pdf')]);
    await visitor.ready(1);
    await visitor.intake.turn('disable');
    await visitor.pick('Documents', [pdfNamed('second.pdf')]);
    await visitor.shows('This request is closed');
    await expectAccessible(visitor.page);
    await visitor.intake.turn('activate');
    await visitor.page.reload();
    await visitor.ready(1);
    await visitor.row('second.pdf').getByText('This upload was interrupted').waitFor();
    await visitor.pick('Documents', [pdfNamed('second.pdf')]);
    await visitor.send(2);
  });

  it('shows one page for a draft and for an unknown link', async () => {
    const visitor = await new IntakePage(await openPage(ON_A_PHONE), await draftIntake(owner)).open();
    await visitor.shows('This link does not work');
    const forDraft = await visitor.page.locator('main').innerText();
    await visitor.page.goto(`${stowage.url}/i/no-such-link`);
    await visitor.shows('This link does not work');
    expect(await visitor.page.locator('main').innerText()).toBe(forDraft);
    await expectAccessibleEverywhere(visitor.page, 'intake-page-unknown');
  });

  it('explains a visit that has timed out, and a link that has expired', async () => {
    const expiresAt = new Date(stowage.now() + 30 * HOUR).toISOString();
    const visitor = await visit({ expiresAt, questions: { name: 'optional' } });
    await visitor.shows('Open until');
    await visitor.page.getByLabel('Your name').fill('Applicant');
    await visitor.pick('Documents', [pdfNamed('first.pdf')]);
    await visitor.ready(1);

    await stowage.advanceClock(25 * HOUR);
    await visitor.press('Send files');
    await visitor.shows('Your earlier visit timed out');
    expect(await visitor.page.getByLabel('Your name').inputValue()).toBe('Applicant');
    await visitor.row('first.pdf').getByText('no longer on the server').waitFor();
    await visitor.pick('Documents', [pdfNamed('again.pdf')]);
    await visitor.ready(1);
    await expectAccessible(visitor.page);

    await stowage.advanceClock(6 * HOUR);
    await visitor.page.reload();
    await visitor.shows('This link has expired');
    await expectAccessibleEverywhere(visitor.page, 'intake-page-expired');
  });
});
