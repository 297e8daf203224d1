import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { texts as english } from '../../src/contract/intakes/languages/en.ts';
import { wordsIn } from '../../src/contract/intakes/languages/index.ts';
import { eicar } from '../fixtures/index.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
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
    options: ['ledig', 'verheiratet'],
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
    options: ['أعزب', 'متزوج'],
    comment: 'الصورة غير واضحة.',
  },
};

/** The fixed parts of the English texts, but for those so short that other languages share them. */
const ENGLISH_PHRASES = Object.values(english)
  .flatMap((text) => (typeof text === 'string' ? text : Object.values(text)))
  .flatMap((text) => text.split(/\{\w+\}/))
  .filter((phrase) => /\w \w/.test(phrase));

const plain = (text: string) => text.replace(/[\u2068\u2069]/g, '');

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
      if (process.env.STOWAGE_SCREENSHOTS_DIR) await expectAccessibleEverywhere(page, `${language}-${name}`);
      else await expectAccessible(page, name);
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
      await expect.poll(() => page.getByText(t('file.ready'), { exact: true }).count()).toBe(2);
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
      const intake = await activeIntake(owner, { ...settings, accessMode: 'personal', review: true });
      const page = await openPage({ ...ON_A_PHONE, locale: 'nl' });
      const dueAt = new Date(Date.now() + 7 * DAY).toISOString();
      const [request] = await intake.ask([{ email, name: written.person, reference: 'K-17', language }], {
        dueAt,
      });
      await page.goto(read(await smtp.mailTo(email)).links[0]);
      await look(page, 'personal', t('request.for', { name: written.person }));

      await intake.change({ language });
      await page.goto(intake.data.url);
      await look(page, 'link-needed', t('request.needed'));
      await page.goto(`${intake.data.url}#r=${request.id}.0000`);
      await look(page, 'dead-link', t('request.dead'));
    });
  });
});
