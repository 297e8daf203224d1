import { beforeAll, describe, expect, test } from 'vitest';
import { STARTERS } from '../../web/dashboard/pages/intakes/templates/starters.ts';
import { png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake, intakeBody, type TestIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const pageOf = (intake: TestIntake, headers = {}) => send(intake.data.url, { headers });
/** Mail wraps values in these marks where two directions meet. */
const plain = (text: string) => text.replace(/[\u2068\u2069]/g, '');

test('an intake starts with no language, one folder and no embedding, and a duplicate keeps what was set', async () => {
  const intake = await draftIntake(owner);
  expect(intake.data).toMatchObject({ language: null, folderPerSubmission: false, embedOrigins: [] });
  const settings = { language: 'nl', folderPerSubmission: true, embedOrigins: ['https://example.com'] };
  await intake.change(settings);
  expect((await owner.post(`${intake.path}/duplicate`)).body.intake).toMatchObject(settings);
  const refusal = await owner.patch(intake.path, { language: 'xx' });
  expectError(refusal, 400, 'VALIDATION_ERROR');
  expect(refusal.body.message).toMatch(/language.*de.*ar/);
});

describe('language', () => {
  test.each([
    [null, 'Please send your files: Q1', 'is your code for Q1', '1 March 2090'],
    ['de', 'Bitte senden Sie Ihre Dateien: Q1', 'ist Ihr Code für Q1', '1. März 2090'],
    ['fr', 'Merci d’envoyer vos fichiers : Q1', 'est votre code pour Q1', '1 mars 2090'],
    ['es', 'Envíe sus archivos, por favor: Q1', 'es su código para Q1', '1 de marzo de 2090'],
    ['pt', 'Por favor, envie seus arquivos: Q1', 'é o seu código para Q1', '1 de março de 2090'],
    ['it', 'La preghiamo di inviare i suoi file: Q1', 'è il suo codice per Q1', '1 marzo 2090'],
    ['nl', 'Graag ontvangen we uw bestanden: Q1', 'is uw code voor Q1', '1 maart 2090'],
    ['ar', 'يُرجى إرسال ملفاتك: Q1', 'للدخول إلى Q1', '1 مارس 2090'],
  ])('%s is that of the link and the code', async (language, linkSubject, codeSubject, date) => {
    const email = newAddress('client');
    const gate = { accessMode: 'email_verify', allowedEmails: [email], expiresAt: '2090-03-01T12:00:00Z' };
    const intake = await activeIntake(owner, { name: 'Q1', language, ...gate });
    await owner.post(`${intake.path}/share-link`, { emails: [email] });
    const link = await smtp.mailTo(email);
    expect(plain(link.subject)).toBe(linkSubject);
    expect(link.text).toContain(date);
    expect(link.links).toEqual([intake.data.url]);
    expect(link.html).toContain(`lang="${language ?? 'en'}"`);
    expect(link.html).toContain(`dir="${language === 'ar' ? 'rtl' : 'ltr'}"`);

    await intake.verified(smtp, email);
    expect(plain((await smtp.mailTo(email, 2)).subject)).toContain(codeSubject);
  });

  test("the page starts in the intake's, or else in the first of the browser's that we have", async () => {
    const intake = await activeIntake(owner);
    const shell = async (accepted: string) =>
      String((await pageOf(intake, { 'accept-language': accepted })).bytes);
    expect(await shell('ja, fr-CA;q=0.8, en;q=0.5')).toMatch(
      /<html lang="fr" dir="ltr">.*Activez JavaScript/s,
    );
    expect(await shell('*')).toMatch(/<html lang="en" dir="ltr">.*<title>Send files</s);
    await intake.change({ language: 'ar' });
    expect(await shell('fr')).toContain('<html lang="ar" dir="rtl">');
    expect((await intake.stranger().get()).body).toMatchObject({ language: 'ar' });
  });
});

describe('embedOrigins', () => {
  async function framing(intake: TestIntake) {
    const { headers } = await pageOf(intake);
    return [
      /frame-ancestors (.*)/.exec(headers.get('content-security-policy') ?? '')?.[1],
      headers.get('x-frame-options'),
    ];
  }

  test('only the listed sites may frame a published intake, from the moment they are listed', async () => {
    const embedOrigins = [
      'HTTPS://WWW.Example.com:443/contact?x',
      'https://www.example.com',
      'http://bücher.example:8080',
    ];
    const intake = await draftIntake(owner, { embedOrigins });
    expect(await framing(intake)).toEqual(["'none'", 'DENY']);
    await intake.turn('activate');
    expect(await framing(intake)).toEqual([
      'https://www.example.com http://xn--bcher-kva.example:8080',
      null,
    ]);
    expect(await framing(await activeIntake(owner))).toEqual(["'none'", 'DENY']);
    expect((await intake.stranger().get()).body).not.toHaveProperty('embedOrigins');
    await intake.change({ embedOrigins: [] });
    expect(await framing(intake)).toEqual(["'none'", 'DENY']);
  });

  test.each([
    [['*'], 'not an origin'],
    [['https://*.example.com'], 'no wildcard'],
    [['example.com'], 'Give a scheme'],
    [['https://a.example;sandbox'], 'http or https site'],
    [['https://a.example,b.example'], 'http or https site'],
    [['capacitor://localhost'], 'http or https site'],
    [[`https://${'long.'.repeat(30)}example`], 'at most 120'],
    [Array.from({ length: 21 }, (_, at) => `https://${at}.example`), 'At most 20'],
  ])('refuses case %#, and says why', async (embedOrigins, cause) => {
    const reply = await owner.post('/intakes', intakeBody(owner, { embedOrigins }));
    expectError(reply, 400, 'VALIDATION_ERROR');
    expect(reply.body.message).toContain(cause);
  });
});

describe('folderPerSubmission', () => {
  const today = () => new Date().toISOString().slice(0, 10);
  const folderOf = async (session: { fileId: string }) =>
    (await owner.get(`/files/${session.fileId}`)).body.file.path.split('/').slice(4, -1).join('/');

  test('names a folder for the day, the person and the submission, which a later change does not split', async () => {
    const intake = await activeIntake(owner, { folderPath: 'clients' });
    const early = await intake.visitor();
    await early.upload();
    await intake.change({ folderPerSubmission: true });
    expect(await folderOf(await early.upload('b.txt'))).toBe('clients/documents');

    const days = new Set([today()]);
    const people = [{ email: newAddress(), name: '../Müller/Söhne: "GmbH"' }, { email: 'b@example.com' }];
    const [named, unnamed] = await intake.ask(people, { send: false });
    const visitors = [
      await intake.requested(named.url),
      await intake.requested(unnamed.url),
      await intake.visitor(),
    ];
    const folders = await Promise.all(visitors.map(async (visitor) => folderOf(await visitor.upload())));
    const day = `(${[...days.add(today())].join('|')})`;
    for (const [at, person] of ['.. Müller Söhne GmbH ', 'b@example.com ', ''].entries())
      expect(folders[at]).toMatch(
        new RegExp(`^clients/${day} ${person}${visitors[at].submissionId.slice(-8)}/documents$`),
      );

    await intake.change({ folderPerSubmission: false });
    expect(await folderOf(await visitors[0].upload('b.txt'))).toBe(folders[0]);
    expect((await visitors[0].files()).map(({ name }) => name)).toEqual(['a.txt', 'b.txt']);
  });

  test('erasing a submission takes its folder wherever it is, but not what a member put there', async () => {
    const intake = await activeIntake(owner, { folderPath: 'erased', folderPerSubmission: true });
    const [first, second] = [await intake.visitor(), await intake.visitor()];
    await first.upload();
    const kept = (await folderOf(await second.upload())).replace('/documents', '');
    const { session: notes } = await owner.client.upload(`${kept}/notes.txt`, 'mine');
    const list = async (query = '') =>
      (await owner.get(`/folders?projectId=${owner.projectId}${query}`)).body.items;
    const parent = (await list()).find(({ name }) => name === 'erased');
    await owner.patch(`/folders/${parent.id}`, { name: 'renamed' });

    for (const { submissionId } of [second, first])
      await owner.delete(`${intake.path}/submissions/${submissionId}`);
    const keptPath = kept.replace('erased', 'renamed');
    await expect
      .poll(async () => (await list(`&parentId=${parent.id}`)).map(({ path }) => path))
      .toEqual([keptPath]);
    expect(await folderOf(notes)).toBe(keptPath);
  });

  test('leaves room in the path for the longest names', async () => {
    const tooDeep = await draftIntake(owner, { folderPath: 'a/'.repeat(30) });
    expect((await owner.patch(tooDeep.path, { folderPerSubmission: true })).body.message).toContain(
      '29 levels',
    );

    const folderPath = `${'a'.repeat(19)}/`.repeat(28) + 'b'.repeat(40);
    const uploadFields = [{ label: 'Scan', key: 'k'.repeat(64) }];
    const intake = await activeIntake(owner, { folderPath, uploadFields, folderPerSubmission: true });
    const [{ url }] = await intake.ask([{ email: newAddress(), name: 'n'.repeat(200) }], { send: false });
    expect((await (await intake.requested(url)).upload(`${'f'.repeat(251)}.txt`)).status).toBe('COMPLETED');
  });
});

describe('templates', () => {
  const save = (intake: TestIntake, name: string, more = {}) =>
    intake.owner.post('/intake-templates', { intakeId: intake.data.id, name, ...more });

  test('keep what is asked and not of whom, outlive their intake, and are a body for a new one', async () => {
    const asked = {
      language: 'de',
      review: true,
      folderPerSubmission: true,
      reminders: { daysBefore: [3], daysAfter: [] },
      customQuestions: [{ key: 'kids', label: 'Kinder?', type: 'yes_no', required: true }],
      uploadFields: [{ label: 'Lohn', minFiles: 3, maxFiles: 3 }],
    };
    const logo = `data:image/png;base64,${png(8, 8).toString('base64')}`;
    const whom = {
      accessMode: 'email_verify',
      allowedEmails: ['private@example.com'],
      folderPath: 'private',
    };
    const intake = await activeIntake(owner, { ...asked, ...whom, branding: { logo, color: '#112233' } });
    const saved = await save(intake, 'Steuer');
    expect(saved.status).toBe(201);
    await owner.delete(intake.path);

    const { template } = (await owner.get(`/intake-templates/${saved.body.template.id}`)).body;
    expect(template).toMatchObject({
      name: 'Steuer',
      fieldLabels: ['Lohn'],
      settings: { branding: { logo } },
    });
    expect(JSON.stringify(template)).not.toMatch(/private|slug/);
    const made = await draftIntake(owner, template.settings);
    expect((await owner.delete(`/intake-templates/${template.id}`)).status).toBe(200);
    expectError(await owner.get(`/intake-templates/${template.id}`), 404, 'NOT_FOUND');
    expect((await made.read()).intake).toMatchObject({
      ...asked,
      branding: { color: '#112233', logoUrl: expect.any(String) },
    });
  });

  test.each(STARTERS)('the ready-made $name makes an intake that opens', async ({ settings }) => {
    expect((await activeIntake(owner, settings)).data).toMatchObject({
      name: settings.name,
      uploadFields: settings.uploadFields,
    });
  });

  test('a name is taken once, unless it is to be replaced, and a workspace keeps 100', async () => {
    const intake = await draftIntake(await newOwner(stowage));
    const both = await Promise.all([save(intake, 'Yearly'), save(intake, 'yearly ')]);
    expect(both.map(({ status }) => status).sort()).toEqual([201, 409]);
    for (let number = 2; number <= 100; number++) await save(intake, `Number ${number}`);
    expect((await save(intake, 'One more')).body.message).toContain('at most 100 templates');

    await intake.change({ uploadFields: [{ label: 'Newer' }] });
    expect((await save(intake, 'YEARLY', { replace: true })).status).toBe(201);
    const { items } = (await intake.owner.get('/intake-templates?limit=100')).body;
    expect(items.filter(({ name }) => /yearly/i.test(name))).toMatchObject([
      { name: 'YEARLY', fieldLabels: ['Newer'] },
    ]);
  });
});
