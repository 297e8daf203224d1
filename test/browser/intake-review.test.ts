import { beforeAll, describe, expect, it } from 'vitest';
import { pdf, png } from '../fixtures/index.ts';
import { expectAccessible, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { button, row } from './intake-dashboard-support.ts';
import { IntakePage, ON_A_PHONE, pdfNamed } from './intake-page-support.ts';

describe.skipIf(!hasBrowser)('review and custom questions', () => {
  const stowage = useStowage();
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  it('reviews by keyboard, and the visitor mends a used one-time link from another device', async () => {
    const uploadFields = [{ label: 'Passport' }, { label: 'Payslips', minFiles: 3, maxFiles: 3 }];
    const intake = await activeIntake(owner, {
      accessMode: 'one_time',
      review: true,
      uploadFields,
      questions: { name: 'required' },
    });
    const visitor = await intake.visitor();
    for (const name of ['may.pdf', 'june.pdf', 'july.pdf']) await visitor.upload(name, pdf(), 'payslips');
    await visitor.upload('passport.png', png(900, 600), 'passport');
    await visitor.finalize({ name: 'Ada' });

    const desk = await openPage({ session: owner.session });
    await desk.goto(owner.pageUrl(intake.path));
    await row(desk, 'To review').getByRole('button', { name: 'Ada', exact: true }).click();
    await button(desk, 'Review').click();
    const review = desk.getByRole('dialog', { name: 'Review: Ada' });
    await review.getByRole('img', { name: 'passport.png' }).waitFor();
    for (const key of ['a', 'a', 'ArrowLeft', 'u', 'r']) await desk.keyboard.press(key);
    await desk.keyboard.type('A page is cut <b>off\nrThe wrong year\na');
    await review.getByText('2 approved · 2 rejected · 0 undecided · Not saved yet').waitFor();
    await desk.keyboard.press('Control+Enter');
    await review.getByText('There is no address to mail.').waitFor();
    const link = await review.getByLabel('Link for the changes').inputValue();
    await desk.keyboard.press('ArrowLeft');
    await review.getByRole('img', { name: 'june.pdf' }).waitFor();
    await expectAccessible(desk, 'intake-review');

    const phone = new IntakePage(await openPage(ON_A_PHONE), intake);
    await phone.page.goto(link);
    await phone.shows('2 files came back.');
    expect(await phone.row('may.pdf').innerText()).toContain('A page is cut <b>off');
    expect(await phone.field('Passport').innerText()).toContain('Approved');
    expect(await phone.field('Passport').getByRole('button').count()).toBe(0);
    await expectAccessible(phone.page, 'intake-sent-back');
    await phone.pick('Payslips', [pdfNamed('second.pdf')], /^Replace ?: june/);
    await phone.ready(1);
    await phone.page.reload();
    await phone.row('june.pdf').getByText('Replaced by second.pdf').waitFor();
    await phone.press('Send changes');
    await phone.shows('Replace or remove may.pdf before you send.');
    await phone.press('Remove may.pdf');
    await phone.shows('Add 1 more file here before you send.');
    await expectAccessible(phone.page, 'intake-mending');
    await phone.pick('Payslips', [pdfNamed('first.pdf')]);
    await phone.press('Send changes');
    await phone.sent(4);
    await phone.shows('Ada');

    await desk.reload();
    await button(desk, 'Review').click();
    await review.getByText('File 3 of 4').waitFor();
    await button(review, 'Approve the rest').click();
    await button(review, 'Approve the submission').click();
    await review.getByText('approved the submission').waitFor();
    await phone.page.reload();
    await phone.shows('All of your files are approved.');
  });

  it('builds questions and a minimum, which a visitor meets in their own way of writing', async () => {
    const intake = await activeIntake(owner, {
      customQuestions: [
        { label: 'Income', type: 'number', required: true },
        { label: 'Start', type: 'date' },
        { label: 'Married?', type: 'yes_no', required: true },
        { label: 'Month', type: 'choice', options: ['1', '2', '3', '4', '5', '6'] },
        { label: 'I agree that my files are kept for ten years.', type: 'consent', required: true },
      ],
    });
    const desk = await openPage({ session: owner.session });
    await desk.goto(owner.pageUrl(`${intake.path}/edit`));
    await desk.getByRole('button', { name: /^Settings of Documents/ }).click();
    await desk.getByLabel('At least').selectOption('2');
    await button(desk, 'Add question').click();
    await desk.keyboard.type('Constructor');
    await desk.getByLabel('Type of question 6').selectOption('choice');
    await desk.getByLabel('Options of question 6').fill('Ltd\n\n Sole trader \n');
    await button(desk, 'Move question 6 up').click();
    await desk.getByRole('switch', { name: 'Review it' }).click();
    await expectAccessible(desk, 'intake-builder-questions');
    await button(desk, 'Save changes').click();
    await desk.getByText('Intake saved').first().waitFor();

    const visit = await new IntakePage(await openPage({ ...ON_A_PHONE, locale: 'en-ZA' }), intake).open();
    const { page } = visit;
    await visit.pick('Documents', [pdfNamed('one.pdf')]);
    await page.getByLabel('Income').fill('lots');
    await page.getByLabel('Start').pressSequentially('12');
    await page.getByLabel('Month').focus();
    await visit.press('Send files');
    for (const text of [
      'Add 1 more file',
      'Enter a number',
      'Enter a whole date',
      'Choose an answer',
      'Tick this box',
    ])
      await visit.shows(text);
    await expectAccessible(page, 'intake-questions');
    await page.getByLabel('Income').fill('1 234,50');
    await page.getByLabel('Start').fill('2031-03-04');
    for (const label of ['No', 'Sole trader']) await page.getByLabel(label, { exact: true }).check();
    await page.getByLabel('I agree').check();
    await visit.ready(1);
    await page.reload();
    await visit.pick('Documents', [pdfNamed('two.pdf')]);
    await visit.send(2);
    await visit.shows('4 March 2031');
    const [submission] = await intake.items('/submissions');
    expect(Object.values(submission.responses)).toEqual([1234.5, '2031-03-04', false, 'Sole trader', true]);

    await desk.goto(owner.pageUrl(`${intake.path}?submission=${submission.id}`));
    expect(await desk.locator('dt:text("Constructor") + dd').innerText()).toBe('Sole trader');
    await expectAccessible(desk, 'intake-responses');

    // The receipt's own tab becomes the form again, with the answers in it.
    await intake.decide({ submissionId: submission.id }, [submission.files[0], 'rejected']);
    await page.reload();
    await visit.shows('1 file came back.');
    expect(await page.getByLabel('Sole trader').isChecked()).toBe(true);
    await visit.pick('Documents', [pdfNamed('three.pdf')], /^Replace/);
    await visit.press('Send changes');
    await visit.sent(2);
    expect((await intake.items('/submissions'))[0].responses).toEqual(submission.responses);
  });
});
