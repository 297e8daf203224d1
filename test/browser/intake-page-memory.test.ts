import { beforeAll, describe, expect, it } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import { useCdn } from './intake-page-cdn.ts';
import { fileOf, IntakePage, ON_A_PHONE, pdfNamed } from './intake-page-support.ts';

describe.skipIf(!hasBrowser)('the intake page loses nothing and says what is so', () => {
  const cdn = useCdn();
  const smtp = useSmtp();
  const receiver = useReceiver();
  const stowage = useStowage({ env: (port) => ({ ...smtp.env, ...cdn.settings(port) }) });
  const openPage = useBrowser();
  const five = ['1.pdf', '2.pdf', '3.pdf', '4.pdf', '5.pdf'].map(pdfNamed);
  let owner: Dashboard;

  beforeAll(async () => {
    owner = await newOwner(stowage);
    await receiver.register(stowage, owner);
  });

  async function visit(settings = {}) {
    const page = await openPage(ON_A_PHONE);
    page.context().on('dialog', (dialog) => dialog.accept());
    return new IntakePage(page, await activeIntake(owner, settings)).open();
  }

  /** Picks files whose bytes stop on the way. */
  async function pickOnSlowLine(visitor: IntakePage, files: typeof five) {
    Object.assign(cdn, { holdAfter: 1, held: 0 });
    await visitor.pick('Documents', files);
    await expect.poll(() => cdn.held).toBe(Math.min(3, files.length));
    cdn.holdAfter = Infinity;
  }

  async function enterPassword(visitor: IntakePage, password: string) {
    await visitor.page.getByLabel('Password', { exact: true }).fill(password);
    await visitor.press('Continue');
    await visitor.field('Documents').waitFor();
  }

  async function enterAddress(visitor: IntakePage, email: string) {
    const nth = smtp.mailsTo(email).length + 1;
    await visitor.page.getByLabel('Email address').fill(email);
    await visitor.press('Email me a code');
    await visitor.page.getByLabel('6-digit code').fill((await smtp.mailTo(email, nth)).subject.slice(0, 6));
    await visitor.shows(`Sending as ${email}`);
  }

  const lookAgain = ({ page }: IntakePage) => page.evaluate(() => dispatchEvent(new Event('online')));

  it('names waiting files after a reload, and takes each once when all are picked again', async () => {
    const visitor = await visit({ uploadFields: [{ label: 'Documents', maxFiles: 5 }] });
    await visitor.pick('Documents', five.slice(0, 1));
    await visitor.ready(1);
    await pickOnSlowLine(visitor, five.slice(1));
    await visitor.row('5.pdf').getByText('Waiting its turn').waitFor();
    await visitor.page.reload();
    for (const { name } of five.slice(1))
      await visitor.row(name).getByText('Choose the file again').waitFor();
    await visitor.press('Send files');
    await visitor.shows('Replace or remove 5.pdf');

    await visitor.pick('Documents', five);
    await visitor.row('1.pdf').getByText('already here').waitFor();
    await visitor.ready(5);
    await expectAccessibleEverywhere(visitor.page, 'intake-page-picked-again');
    await visitor.send(5);
    await visitor.shows('Everything arrived');
    await visitor.expectDelivered(receiver, { documents: five });
  });

  it('holds on to its files while the intake is disabled', async () => {
    const visitor = await visit();
    await pickOnSlowLine(visitor, five);
    await visitor.intake.turn('disable');
    await lookAgain(visitor);
    await visitor.shows('The files that you added were not sent');
    await visitor.intake.turn('activate');
    await lookAgain(visitor);
    await visitor.send(5);
    await visitor.expectDelivered(receiver, { documents: five });
  });

  it('shares one submission between tabs, and waits for the files of each', async () => {
    const first = await visit({ questions: { note: 'optional' } });
    const second = await first.newTab();
    await second.pick('Documents', five.slice(0, 1));
    await first.ready(1);
    await first.page.getByLabel('Note').fill('x');
    await second.page.reload();
    await second.ready(1);
    expect(await second.page.getByLabel('Note').inputValue()).toBe('x');

    const third = await first.newTab();
    await pickOnSlowLine(third, five.slice(1, 2));
    await first.row('2.pdf').getByText('Uploading in another tab').waitFor();
    await third.page.close();
    await first.row('2.pdf').getByText('Choose the file again').waitFor();

    await pickOnSlowLine(second, five.slice(1, 2));
    await first.pick('Documents', five.slice(2, 3));
    await first.ready(2);
    await first.press('Send files');
    await first.shows('Waiting for 1 file');
    cdn.server.closeAllConnections();
    for (const tab of [first, second]) {
      await tab.sent(3);
      await tab.expectDelivered(receiver, { documents: five.slice(0, 3) });
    }
  });

  it('asks before it leaves refused files out, and its receipt tells of them and of a deletion', async () => {
    const visitor = await visit({ maxFileSize: 4096 });
    const refused = [fileOf('setup.exe', 'x'), fileOf('huge.pdf', 'x'.repeat(4097))];
    await visitor.pick('Documents', [five[0], ...refused]);
    await visitor.ready(1);
    await visitor.page.reload();
    await visitor.page.getByRole('button', { name: 'Send files' }).dblclick();
    await visitor.page.getByRole('alertdialog', { name: 'Send without these 2 files?' }).waitFor();
    await expectAccessibleEverywhere(visitor.page, 'intake-page-question');
    await visitor.press('Go back');
    expect(await visitor.intake.items('/submissions')).toMatchObject([{ status: 'not_submitted' }]);
    await visitor.press('Send files');
    await visitor.press('Send without them');
    await visitor.sent(1);
    const { submission } = await visitor.expectDelivered(receiver, { documents: five.slice(0, 1) });

    await owner.client.delete(`/files/${submission.files[0].fileId}`);
    await visitor.page.reload();
    await visitor.sent(1);
    const receipt = await visitor.page.locator('main').innerText();
    expect(receipt).toMatch(
      /2 files were not sent\s+setup.exe and huge.pdf\s+1 file that you sent is no longer available/,
    );
    expect(receipt).not.toContain('Everything arrived');
    await expectAccessibleEverywhere(visitor.page, 'intake-page-receipt-short');
  });

  it('sends a visitor through each new gate with their files, and keeps the receipt behind it', async () => {
    const visitor = await visit({ accessMode: 'password', password: 'first' });
    await enterPassword(visitor, 'first ');
    await visitor.pick('Documents', five.slice(0, 1));
    await visitor.ready(1);

    await visitor.intake.change({ password: 'second' });
    await visitor.pick('Documents', five.slice(1, 2));
    await visitor.shows('This page has a new password. Enter it to carry on. Your files are kept.');
    await expectAccessibleEverywhere(visitor.page, 'intake-page-new-gate');
    await enterPassword(visitor, 'second');
    await visitor.ready(2);

    const email = newAddress('visitor');
    await visitor.intake.change({ accessMode: 'email_verify', allowedEmails: [email] });
    await visitor.press('Send files');
    await visitor.shows('now asks you to confirm your email');
    await enterAddress(visitor, email);
    await visitor.send(2);
    await visitor.page.reload();
    const { submission } = await visitor.expectDelivered(receiver, { documents: five.slice(0, 2) });
    expect(submission.submitterEmail).toBe(email);

    await visitor.page.goto('about:blank');
    await visitor.page.goBack();
    await visitor.shows('Files were sent from this browser');
    await visitor.page.reload();
    await visitor.page.getByRole('heading', { level: 1 }).waitFor();
    expect(await visitor.page.locator('main').innerText()).toContain('Confirm your email');

    for (const next of [await visitor.newTab(), await visitor.open()]) {
      await next.shows('Files were sent from this browser');
      expect(await next.page.locator('main').innerText()).not.toMatch(/1\.pdf|@/);
    }
    expect(await visitor.page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/sub_|1\.pdf|@/);
  });

  it('tells a visitor who was unlisted or erased just that, and shows the next one nothing of theirs', async () => {
    const [email, other] = [newAddress('visitor'), newAddress('other')];
    const visitor = await visit({ accessMode: 'email_verify', allowedEmails: [email, other] });
    await enterAddress(visitor, email);
    await visitor.pick('Documents', five.slice(0, 1));
    await visitor.ready(1);
    await visitor.intake.change({ allowedEmails: [other] });
    await visitor.page.reload();
    await visitor.shows('Your address has been taken off the list');

    await enterAddress(visitor, other);
    await visitor.pick('Documents', five.slice(1, 2));
    await visitor.ready(1);
    expect(await visitor.row('1.pdf').count()).toBe(0);
    const [{ id }] = await visitor.intake.items('/submissions');
    await owner.delete(`${visitor.intake.path}/submissions/${id}`);
    await visitor.press('Send files');
    await visitor.shows('have been erased from the server');
  });

  it('does not send what it has not shown, and puts a refusal in plain words', async () => {
    const visitor = await visit();
    await visitor.pick('Documents', five.slice(0, 1));
    await visitor.ready(1);
    const phone = visitor.intake.stranger();
    phone.token = await visitor.page.evaluate(
      () => /sub_[\w-]+/.exec(JSON.stringify(localStorage))?.[0] ?? '',
    );
    await phone.upload('from-phone.txt');
    await visitor.press('Send files');
    await visitor.shows('The files have changed since you last saw them');
    await visitor.ready(2);

    await visitor.intake.change({ uploadFields: [{ ...visitor.intake.data.uploadFields[0], maxFiles: 2 }] });
    await visitor.pick('Documents', five.slice(1, 2));
    await visitor.row('2.pdf').getByText('There is no place for this file here any more').waitFor();
    await visitor.press('Remove 2.pdf');
    await visitor.send(2);
  });
});
