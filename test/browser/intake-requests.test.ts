import { beforeAll, describe, expect, it } from 'vitest';
import { expectAccessible, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { DAY } from '../support/values.ts';
import { button, choose, row } from './intake-dashboard-support.ts';
import { IntakePage, ON_A_PHONE, pdfNamed } from './intake-page-support.ts';

describe.skipIf(!hasBrowser)('personal links', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env, movableClock: true });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  it('are made from a pasted list, and corrected, filtered and acted on in bulk', async () => {
    const intake = await activeIntake(owner, { accessMode: 'personal' });
    const others = Array.from({ length: 60 }, (_, at) => ({ email: `other-${at}@example.com` }));
    await intake.ask(others, { send: false });
    smtp.refused.add('ben@exmaple.example');
    const page = await openPage({ session: owner.session, timezoneId: 'America/New_York' });
    await page.goto(owner.pageUrl(intake.path));

    await button(page, 'Ask people').click();
    const pasted = [
      'Who\tEmail\tDue',
      'Anna Weber\tanna@example.com\t01/02/2099',
      'Ben\tben@exmaple.example',
      'Cem\tcem',
    ];
    await page.getByLabel('People', { exact: true }).fill(pasted.join('\n'));
    await page.getByText('Line 4: “cem” is not an email address.').waitFor();
    await page.getByText('Choose what each column holds (1 not used)').click();
    await page.getByLabel('Who').selectOption('Name');
    await page.getByLabel('How is “01/02/2099” written?').selectOption('Day, month, year');
    await expectAccessible(page);
    await button(page, 'Mail 2 people').dblclick();
    expect((await smtp.mailTo('anna@example.com')).text).toMatch(/Hello Anna Weber.*by 1 February 2099\./s);

    await expect.poll(() => intake.items('/requests?status=mail_failed')).toHaveLength(1);
    await page.reload();
    await button(page, 'Mail failed 1').click();
    await choose(page, 'Actions for Ben', 'Edit');
    await page.getByLabel('Email').fill('ben@example.com');
    await button(page, 'Save').click();
    await smtp.mailTo('ben@example.com');

    await page.getByRole('button', { name: /^All/ }).click();
    await page.getByRole('searchbox').fill('other');
    await button(page, 'All 60').waitFor();
    await row(page, 'Anna').waitFor({ state: 'detached' });
    await page.getByLabel('Select all that are shown').click();
    await button(page, 'Select all 60').click();
    await page.getByText('60 selected').waitFor();
    await choose(page, 'More for the selection', 'Revoke');
    await button(page.getByRole('dialog'), 'Revoke').click();
    await button(page, 'Revoked 60').waitFor();
    expect((await intake.read('/requests/counts')).counts).toMatchObject({ revoked: 60, not_opened: 2 });
    expect(smtp.mailsTo('anna@example.com')).toHaveLength(1);
  });

  it('keep two people on one phone apart, outlive a token, ask for a password, and say when they are dead', async () => {
    const intake = await activeIntake(owner, { accessMode: 'personal' });
    const people = ['Anna', 'Ben'].map((name) => ({ name, email: `${name}@example.org`, reference: 'K-7' }));
    const [anna, ben] = await intake.ask(people, { send: false, dueAt: '2099-03-31T15:00:00Z' });
    const statusOf = async ({ id }) => (await intake.read(`/requests/${id}`)).request.status;
    const page = await openPage(ON_A_PHONE);
    const visit = await new IntakePage(page, intake).open();
    await visit.shows('You need your personal link');

    // So far, it could be a mail scanner.
    await page.goto(anna.url);
    await visit.shows('This link is for Anna.');
    expect(await statusOf(anna)).toBe('not_opened');
    await page.getByRole('heading', { level: 1 }).tap();
    await expect.poll(() => statusOf(anna)).toBe('in_progress');
    await visit.pick('Documents', [pdfNamed('anna.pdf')]);
    await visit.ready(1);

    await page.goto(ben.url);
    await visit.shows('This link is for Ben.');
    expect(await visit.row('anna.pdf').count()).toBe(0);
    await owner.post(`${intake.path}/requests/${ben.id}/revoke`);
    await visit.pick('Documents', [pdfNamed('ben.pdf')]);
    await visit.shows('has been replaced or withdrawn');

    await stowage.advanceClock(2 * DAY);
    await page.goto(`${anna.url}.`);
    await visit.ready(1);
    await intake.change({ accessMode: 'password', password: 'open sesame' });
    await page.reload();
    await page.getByLabel('Password', { exact: true }).fill('open sesame');
    await visit.press('Continue');
    await visit.ready(1);
    await visit.send(1);
    expect(await button(page, 'Send more files').count()).toBe(0);
    await page.reload();
    await visit.sent(1);
  });
});
