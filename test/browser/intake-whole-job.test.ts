import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { newOwner } from '../support/dashboard.ts';
import { draftIntake } from '../support/intakes.ts';
import { unzip } from '../support/library.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { DAY } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';
import { button, download, link } from './intake-dashboard-support.ts';
import { IntakePage, ON_A_PHONE, pdfNamed } from './intake-page-support.ts';

const CLIENTS = Array.from({ length: 40 }, (_, at) => ({
  email: `mandant${at}@example.com`,
  name: `${['Jörg', 'Bärbel', 'Anna', 'Jürgen'][at % 4]} ${['Müller', 'Weiß', 'Schäfer', 'Krüger', 'Groß'][at % 5]}`,
  reference: `M-${100 + at}`,
}));

/** As German Excel saves it. */
const CLIENT_LIST = Buffer.from(
  [
    'Mandantenliste;;;',
    ';;;',
    'Mandanten-Nr.;Name;Vorname;E-Mail',
    ...CLIENTS.map(({ email, name, reference }) =>
      [reference, ...name.split(' ').reverse(), email].join(';'),
    ),
    ';;;',
  ].join('\r\n'),
  'latin1',
);

describe.skipIf(!hasBrowser)("an accountant's whole job", () => {
  const smtp = useSmtp();
  const stowage = useStowage({ env: () => smtp.env, movableClock: true });
  const openPage = useBrowser();

  it('asks 40 people in German, chases the late, sends a file back, and finishes', {
    timeout: 300_000,
  }, async () => {
    const owner = await newOwner(stowage);
    const { receiver } = await addEndpoint(owner, {
      events: ['intake.completed', 'intake.resubmitted', 'intake.approved'],
    });
    const intake = await draftIntake(owner, {
      name: 'Unterlagen zur Steuererklärung',
      language: 'de',
      review: true,
      uploadFields: [{ label: 'Ausweis' }, { label: 'Lohnzettel', minFiles: 2, maxFiles: 2 }],
    });
    const desk = await openPage({ session: owner.session, viewport: PHONE, timezoneId: 'UTC' });
    const [mender, midway, stopper, ...others] = CLIENTS;
    const [senders, idle] = [others.slice(0, 4), others.slice(4)];
    const mailCounts = (people: typeof CLIENTS) => people.map(({ email }) => smtp.mailsTo(email).length);
    const expectBoard = async (...chips: string[]) => {
      await desk.goto(owner.pageUrl(intake.path));
      await expect
        .poll(() => desk.getByRole('group', { name: 'Status' }).getByRole('button').allInnerTexts())
        .toEqual(chips);
    };

    // Ask.
    await desk.goto(owner.pageUrl(`${intake.path}/edit`));
    await desk.getByText('Personal links only').click();
    await desk.getByRole('switch', { name: 'Send reminders' }).click();
    await desk.getByLabel('Replies go to').fill('kanzlei@example.com');
    await button(desk, 'Save and activate').click();
    await button(desk, 'Ask people').first().click();
    await desk
      .locator('input[type=file]')
      .setInputFiles({ name: 'Mandanten.csv', mimeType: 'text/csv', buffer: CLIENT_LIST });
    await desk.getByLabel('Due date').fill(new Date(stowage.now() + 4 * DAY).toISOString().slice(0, 10));
    await button(desk, 'Mail 40 people').click();
    await expect.poll(() => mailCounts(CLIENTS)).toEqual(CLIENTS.map(() => 1));
    for (const { email, name } of CLIENTS) {
      const { text, raw } = smtp.mailsTo(email)[0];
      expect(text).toContain(`Guten Tag ${name},`);
      expect(raw).toMatch(/^Reply-To: kanzlei@example.com/m);
    }
    const linkOf = ({ email }: { email: string }) => smtp.mailsTo(email)[0].links[0];

    // Some send.
    const [passport, blurred, sharp, february] = [
      'ausweis.pdf',
      'unscharf.pdf',
      'januar.pdf',
      'februar.pdf',
    ].map(pdfNamed);
    const phone = new IntakePage(await openPage(ON_A_PHONE), intake);
    await phone.page.goto(linkOf(mender));
    await phone.shows(`Dieser Link ist für ${mender.name}.`);
    await expectAccessible(phone.page);
    await phone.pick('Ausweis', [passport], 'Datei auswählen');
    await phone.pick('Lohnzettel', [blurred, february], 'Dateien auswählen');
    await phone.press('Dateien senden');
    await phone.shows('3 Dateien gesendet');
    for (const person of [...senders, midway]) {
      const visitor = await intake.requested(linkOf(person));
      await visitor.upload('ausweis.txt', person.email, 'ausweis');
      await visitor.upload('1.txt', person.email, 'lohnzettel');
      if (person === midway) continue;
      await visitor.upload('2.txt', person.email, 'lohnzettel');
      await visitor.finalize();
    }

    // One is sent back.
    await expectBoard('All 40', 'Not opened 34', 'Midway 1', 'Sent 5', 'Overdue 0');
    await desk.getByRole('searchbox').fill(mender.reference);
    await button(desk, 'All 1').waitFor();
    await button(desk, mender.name).click();
    await button(desk, 'Review').click();
    await desk.getByText('0 approved · 0 rejected · 3 undecided').waitFor();
    const { files } = (await intake.items('/submissions')).find(
      ({ request }) => request.email === mender.email,
    );
    const order = [
      passport.name,
      ...files.filter(({ fieldKey }) => fieldKey === 'lohnzettel').map(({ name }) => name),
    ];
    for (let at = 0; at < order.indexOf(blurred.name); at++) await desk.keyboard.press('a');
    await desk.keyboard.press('r');
    await desk.keyboard.insertText('Bitte schärfer scannen.');
    if (order.at(-1) !== blurred.name) await button(desk, 'Approve the rest').click();
    await button(desk, 'Send back 1 file').click();
    const sentBack = await smtp.mailTo(mender.email, 2);
    expect(sentBack.text).toMatch(/unscharf\.pdf.*Bitte schärfer scannen\./s);
    const lastMails = async () =>
      (await owner.get(`${intake.path}/requests?status=changes_requested`)).body.items;
    await expect.poll(lastMails).toMatchObject([{ lastMail: { kind: 'review', status: 'sent' } }]);

    // Three days before the due date, those who owe something are told what.
    await stowage.advanceClock(2 * DAY);
    await expect
      .poll(() => mailCounts([mender, midway, stopper, ...idle]))
      .toEqual([3, 2, 2, ...idle.map(() => 2)]);
    const owedBy = ({ email }: { email: string }) => smtp.mailsTo(email).at(-1)?.text.match(/^• .*/gm);
    expect(smtp.mailsTo(stopper.email)[1].subject).toBe('Erinnerung: Unterlagen zur Steuererklärung');
    expect(owedBy(stopper)).toEqual(['• Ausweis', '• Lohnzettel (2 Dateien fehlen)']);
    expect(owedBy(midway)).toEqual(['• Lohnzettel (1 Datei fehlt)']);
    expect(owedBy(mender)).toEqual(['• Lohnzettel: unscharf.pdf ersetzen – Bitte schärfer scannen.']);
    await phone.page.goto(smtp.mailsTo(stopper.email)[1].links[1]);
    await phone.press('Diese Erinnerungen abbestellen');
    await phone.shows('Erinnerungen sind abbestellt');
    await expectAccessible(phone.page);

    // The file is mended on another device.
    const other = new IntakePage(await openPage(ON_A_PHONE), intake);
    await other.page.goto(sentBack.links[0]);
    await other.shows('Bitte schärfer scannen.');
    await other.pick('Lohnzettel', [sharp], /^Ersetzen/);
    await other.press('Änderungen senden');
    await other.shows('3 Dateien gesendet');
    await desk.reload();
    await button(desk, 'Review').click();
    await button(desk, 'Approve the rest').click();
    await button(desk, 'Approve the submission').click();
    const approved = await receiver.event('intake.approved');

    // A day after the due date, the late are reminded again.
    await stowage.advanceClock(4.5 * DAY);
    await expect.poll(() => mailCounts([midway, ...idle])).toEqual([3, ...idle.map(() => 3)]);
    expect(smtp.mailsTo(midway.email)[2].text).toContain('abgelaufen');
    await expectBoard('All 40', 'Not opened 34', 'Midway 1', 'Sent 4', 'Approved 1', 'Overdue 35');
    expect(mailCounts([mender, stopper, ...senders])).toEqual([3, 2, 1, 1, 1, 1]);

    // The board, the exports and the events agree.
    const readCsv = async () =>
      Papa.parse<Record<string, string>>((await download(desk, link(desk, 'Export CSV'))).toString(), {
        header: true,
        skipEmptyLines: true,
      }).data;
    const done = [mender, ...senders];
    const emails = done.map(({ email }) => email);
    const board = (await readCsv()).reverse();
    expect(board).toMatchObject(
      CLIENTS.map(({ email, name, reference }) => ({ Email: email, Name: name, Reference: reference })),
    );
    expect(board.filter(({ Overdue }) => Overdue === 'No').map(({ Email }) => Email)).toEqual(emails);
    await button(desk, 'Approved 1').click();
    await button(desk, mender.name).waitFor();
    await desk.getByRole('row').filter({ hasText: midway.email }).waitFor({ state: 'detached' });
    await expectAccessibleEverywhere(desk, 'requests-board');

    await desk.getByRole('tab', { name: 'Inbox' }).click();
    await link(desk, 'Download all').waitFor();
    const submitted = (await readCsv()).filter(({ Status }) => Status === 'Submitted').reverse();
    expect(submitted.map((line) => [line.Email, line['Request email'], line.Review])).toEqual(
      emails.map((email, at) => [email, email, at === 0 ? 'Approved' : 'Pending']),
    );

    const zipped = await unzip(await download(desk, link(desk, 'Download all')));
    const folderOf = ({ reference }: { reference: string }) =>
      Object.fromEntries(
        Object.entries(zipped).flatMap(([path, bytes]) =>
          path.includes(` ${reference} `) ? [[path.split('/').at(-1), String(bytes)]] : [],
        ),
      );
    expect(Object.keys(zipped)).toHaveLength(3 * done.length);
    expect(folderOf(mender)).toEqual(
      Object.fromEntries([passport, sharp, february].map(({ name, buffer }) => [name, String(buffer)])),
    );
    for (const person of senders)
      expect(Object.values(folderOf(person))).toEqual(Array(3).fill(person.email));

    const told = (type: string) =>
      receiver
        .events(type)
        .map(({ data }) => data.request)
        .sort((a, b) => a.email.localeCompare(b.email));
    await expect.poll(() => told('intake.completed')).toMatchObject(done);
    await expect.poll(() => told('intake.resubmitted')).toMatchObject([mender]);
    expect(told('intake.approved')).toMatchObject([mender]);
    expect(approved.data.files.map(({ name }) => name).sort()).toEqual(Object.keys(folderOf(mender)).sort());
  });
});
