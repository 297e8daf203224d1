import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { texts as english } from '../../src/contract/intakes/languages/en.ts';
import { wordsIn } from '../../src/contract/intakes/languages/index.ts';
import { eicar } from '../fixtures/index.ts';
import { DESKTOP, expectAccessible, hasBrowser, PHONE, useBrowser } from '../support/browser.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { type ReceivedMail, useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { fileOf, IntakePage, ON_A_PHONE, photoNamed, textOfSize } from './intake-page-support.ts';

const DAY = 86_400_000;

/** What an owner would write. */
const WRITTEN = {
  de: {
    name: 'Steuerunterlagen 2026',
    welcome: 'Handyfotos genügen.',
    identity: 'Personalausweis',
    payslips: 'Gehaltsabrechnungen',
    hint: 'Die letzten drei Monate.',
    person: 'Jürgen Müller-Lüdenscheidt',
    questions: ['Zahl der Kinder', 'Einzugsdatum', 'Familienstand', 'Umgezogen?', 'Meine Angaben stimmen.'],
    options: ['ledig', 'verheiratet', 'verpartnert', 'getrennt', 'geschieden', 'verwitwet'],
    comment: 'Das Foto ist unscharf.',
  },
  ar: {
    name: 'المستندات الضريبية 2026',
    welcome: 'تكفي صور الهاتف.',
    identity: 'بطاقة الهوية',
    payslips: 'كشوف الرواتب',
    hint: 'آخر ثلاثة أشهر.',
    person: 'ليلى حداد',
    questions: ['عدد الأطفال', 'تاريخ الانتقال', 'الحالة الاجتماعية', 'هل غيّرت عنوانك؟', 'بياناتي صحيحة.'],
    options: ['أعزب', 'مخطوب', 'متزوج', 'منفصل', 'مطلّق', 'أرمل'],
    comment: 'الصورة غير واضحة.',
  },
};

/** The fixed parts of the English texts, but for those so short that other languages share them. */
const ENGLISH_PHRASES = Object.values(english)
  .flatMap((text) => (typeof text === 'string' ? text : Object.values(text)))
  .flatMap((text) => text.split(/\{\w+\}/))
  .filter((phrase) => /\w \w/.test(phrase));

const plain = (text: string) => text.replace(/[\u2068\u2069]/g, '');

/** A screenshot with `fullPage` would turn the phone's touch screen into a mouse. */
async function saveWhole(page: Page, stem: string) {
  for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ ...viewport, height });
    await page.screenshot({ path: `${stem}-${device}.png`, caret: 'initial' });
  }
  await page.setViewportSize(PHONE);
}

describe.skipIf(!hasBrowser)('the intake page in other languages', () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  it("follows the browser unless the intake says otherwise, and loads only that language's file", async () => {
    const intake = await activeIntake(owner, { maxFileSize: 2.5 * 1024 ** 2 });
    const page = await openPage({ locale: 'fr-CA' });
    const loaded: string[] = [];
    page.on('request', (request) =>
      loaded.push(...(/\/assets\/(\w\w)-/.exec(request.url())?.slice(1) ?? [])),
    );
    const visit = await new IntakePage(page, intake).open();
    await visit.shows(/Tout fichier courant, jusqu’à 2,5\sMo par fichier/);
    expect(loaded.splice(0)).toEqual(['fr']);

    await intake.change({ language: 'en' });
    await (await visit.open()).shows('Any common file, up to 2.5 MB each');
    expect(loaded).toEqual([]);

    await intake.change({ language: 'it' });
    await page.route('**/assets/it-*', (route) => route.abort());
    await (await visit.open()).shows('Choose files');
    expect(await page.locator('html').getAttribute('lang')).toBe('en');
  });

  describe.each(['de', 'ar'] as const)('%s', (language) => {
    const written = WRITTEN[language];
    const settings = {
      name: written.name,
      branding: { welcomeText: written.welcome },
      expiresAt: new Date(Date.now() + 30 * DAY).toISOString(),
      uploadFields: [
        { label: written.identity, allowedCategories: ['image'] },
        { label: written.payslips, description: written.hint, maxFiles: 3 },
      ],
    };

    /** Checks the screen. With STOWAGE_SCREENSHOTS_DIR set, it also saves it. */
    async function look(page: Page, name: string, text: string) {
      const shown = () => page.locator('body').innerText().then(plain);
      await expect.poll(shown).toContain(plain(text));
      const html = await page.locator('body').innerHTML();
      expect(
        ENGLISH_PHRASES.filter((phrase) => html.includes(phrase)),
        name,
      ).toEqual([]);
      expect(await page.evaluate(() => [document.documentElement.lang, document.dir])).toEqual([
        language,
        language === 'ar' ? 'rtl' : 'ltr',
      ]);
      const cramped = await page
        .getByRole('button')
        .evaluateAll((all) =>
          all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent),
        );
      expect(cramped, name).toEqual([]);
      await expectAccessible(page, name);
      const folder = process.env.STOWAGE_SCREENSHOTS_DIR;
      if (folder) await saveWhole(page, join(folder, `${language}-${name}`));
    }

    async function ready(page: Page, count: number) {
      const { t } = await wordsIn(language);
      await expect.poll(() => page.getByText(t('file.ready'), { exact: true }).count()).toBe(count);
    }

    function read(mail: ReceivedMail) {
      expect(ENGLISH_PHRASES.filter((phrase) => `${mail.subject} ${mail.text}`.includes(phrase))).toEqual([]);
      expect(mail.html).toContain(`lang="${language}"`);
      return mail;
    }

    it('takes a visitor from the gates to the receipt, and says when the link is closed', async () => {
      const { t } = await wordsIn(language);
      const email = newAddress('client');
      const questions = { name: 'required', note: 'optional' };
      const intake = await activeIntake(owner, {
        ...settings,
        language,
        questions,
        accessMode: 'password',
        password: 'sesame',
      });
      const page = await openPage({ ...ON_A_PHONE, locale: language });
      const visit = await new IntakePage(page, intake).open();
      await page.getByLabel(t('password.label'), { exact: true }).fill('wrong');
      await visit.press(t('page.continue'));
      await look(page, 'password', t('password.wrong'));

      await intake.change({ accessMode: 'email_verify', allowedEmails: [email] });
      await visit.open();
      await visit.press(t('email.submit'));
      await look(page, 'email', t('email.invalid'));
      await page.getByLabel(t('email.label')).fill(email);
      await visit.press(t('email.submit'));
      await look(page, 'code', t('code.title'));
      const code = /\d{6}/.exec(read(await smtp.mailTo(email)).subject)?.[0] as string;
      // As an Arabic keyboard types it.
      await page
        .getByRole('textbox')
        .fill(language === 'ar' ? code.replace(/\d/g, (digit) => '٠١٢٣٤٥٦٧٨٩'[digit]) : code);

      await visit.press(t('send.button'));
      await look(page, 'form', t('todo.addFile'));
      await visit.pick(written.identity, [photoNamed('هوية 2.jpg')], t('field.chooseOne'));
      await visit.pick(
        written.payslips,
        [fileOf('virus.txt', eicar()), fileOf('scan (1).pdf', ''), fileOf('a.xyz', 'a')],
        t('field.chooseMany'),
      );
      await visit.shows(t('refused.malware'));
      let release = () => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      await page.route('**', async (route) => {
        if (route.request().method() === 'PATCH') await released;
        await route.continue();
      });
      await visit.pick(written.payslips, [textOfSize('2026-01.txt', 1_600_000)], t('field.chooseMany'));
      await page.getByRole('button', { name: t('file.pause', { name: '2026-01.txt' }) }).waitFor();
      await look(page, 'uploading', t('refused.malware'));
      release();
      await visit.press(t('file.remove', { name: 'virus.txt' }));
      await page.getByLabel(t('question.name')).fill(written.person);
      await ready(page, 2);
      await visit.press(t('send.button'));
      await look(page, 'left-out', t('leftOut.question', { count: 2 }));
      await visit.press(t('leftOut.send', { count: 2 }));
      await look(page, 'receipt', language === 'de' ? '2 Dateien gesendet' : 'تم إرسال ملفين');

      await intake.turn('disable');
      await visit.open();
      await look(page, 'closed', t('closed.disabled'));
      await page.route('**/api/v1/intake/*', (route) => route.fulfill({ status: 400 }));
      await page.reload();
      await look(page, 'unreachable', t('closed.unreachable'));
      await page.unrouteAll();
      await page.goto(`${stowage.url}/i/unknown`);
      await look(page, 'unknown', t('closed.unknown'));
    });

    it("speaks a person's own language at their link, through questions, a review and reminders", async () => {
      const { t } = await wordsIn(language);
      const email = newAddress('client');
      const types = ['number', 'date', 'choice', 'yes_no', 'consent'];
      const intake = await activeIntake(owner, {
        ...settings,
        accessMode: 'personal',
        review: true,
        uploadFields: [settings.uploadFields[0], { ...settings.uploadFields[1], minFiles: 2 }],
        customQuestions: types.map((type, at) => ({
          key: type,
          type,
          label: written.questions[at],
          required: type === 'consent',
          options: type === 'choice' ? written.options : undefined,
        })),
      });
      const dueAt = new Date(Date.now() + 7 * DAY).toISOString();
      const [request] = await intake.ask([{ email, name: written.person, reference: 'K-17', language }], {
        dueAt,
      });
      const page = await openPage({ ...ON_A_PHONE, locale: 'nl' });
      const visit = new IntakePage(page, intake);
      await page.goto(read(await smtp.mailTo(email)).links[0]);
      await visit.pick(written.identity, [photoNamed('IMG_1.jpg')], t('field.chooseOne'));
      await visit.pick(written.payslips, [fileOf('01.txt', 'one')], t('field.chooseMany'));
      await ready(page, 2);
      await page.getByLabel(written.questions[0]).fill('?');
      await visit.press(t('send.button'));
      await look(page, 'personal', t('todo.addMore', { count: 1 }));

      await owner.post(`${intake.path}/requests/${request.id}/remind`);
      const stopPage = await page.context().newPage();
      await stopPage.goto(read(await smtp.mailTo(email, 2)).links[1]);
      await look(stopPage, 'reminders-on', t('reminders.on'));
      await stopPage.getByRole('button').click();
      await look(stopPage, 'reminders-off', t('reminders.off'));
      await stopPage.close();

      await visit.pick(written.payslips, [fileOf('02.txt', 'two')], t('field.addAnother'));
      await page.getByLabel(written.questions[0]).fill(language === 'ar' ? '٢' : '2');
      await page.getByLabel(written.questions[1]).fill('2027-03-01');
      await page.getByLabel(t('response.yes'), { exact: true }).check();
      await page.getByLabel(written.questions[4]).check();
      await visit.press(t('send.button'));
      await look(page, 'pending', t('review.pending'));

      const sent = async () => (await intake.items('/submissions'))[0];
      const decide = async (rejected?: string) => {
        const { id, files } = await sent();
        const decisions = files.map(({ fileId, name }) =>
          name === rejected
            ? { fileId, decision: 'rejected', comment: written.comment }
            : { fileId, decision: 'approved' },
        );
        expect((await owner.post(`${intake.path}/submissions/${id}/review`, { decisions })).status).toBe(200);
      };
      expect((await sent()).responses).toMatchObject({ number: 2, date: '2027-03-01', yes_no: true });
      await decide('IMG_1.jpg');
      read(await smtp.mailTo(email, 3));
      await page.reload();
      await look(page, 'sent-back', written.comment);
      await visit.pick(written.identity, [photoNamed('IMG_2.jpg')], t('file.replace'));
      await look(page, 'mended', t('review.readyTitle'));
      await visit.press(t('review.send'));
      await visit.shows(t('review.pending'));
      await decide();
      await page.reload();
      await look(page, 'approved', t('review.allApproved'));

      await intake.change({ language });
      await page.goto(intake.data.url);
      await look(page, 'link-needed', t('request.needed'));
      await page.goto(`${intake.data.url}#r=${request.id}.0000`);
      await look(page, 'dead-link', t('request.dead'));
    });
  });
});
