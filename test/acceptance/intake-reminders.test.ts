import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { send } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner, signIn } from '../support/dashboard.ts';
import { activeIntake, type TestIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { DAY, HOUR, MINUTE, times } from '../support/values.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env, movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

/** Of one workspace, in one process. */
const MAILS_AT_ONCE = 2;
const REMINDERS = { daysBefore: [1], daysAfter: [1, 2, 3] };

/** The first reminder is an hour away. */
async function askWithoutMail(count: number, settings = {}) {
  Object.assign(owner, { cookie: await signIn(stowage.url, owner.email) });
  const intake = await activeIntake(owner, { accessMode: 'personal', reminders: REMINDERS, ...settings });
  const recipients = Array.from({ length: count }, () => ({ email: newAddress('client') }));
  const dueAt = new Date(stowage.now() + DAY + HOUR).toISOString();
  onTestFinished(async () => void (await owner.delete(intake.path)));
  return { intake, requests: await intake.ask(recipients, { dueAt, send: false }) };
}

/** Waits until none is on its way, so that the mailboxes are final. */
async function expectMails(intake: TestIntake, count: number) {
  const statuses = `select status from intake_mails where intake_id = '${intake.data.id}'`;
  await expect.poll(() => stowage.sql(statuses)).toEqual(Array(count).fill({ status: 'sent' }));
}

test('reminders go to those who owe something and list what, until the recipient stops them', async () => {
  const uploadFields = [
    { label: 'Passport' },
    { label: 'Payslips', minFiles: 3, maxFiles: 3 },
    { label: 'Photo', required: false },
  ];
  const { intake, requests } = await askWithoutMail(5, { uploadFields, replyTo: 'office@example.com' });
  const [idle, midway, unsent, done, revoked] = requests;
  const fill = async ({ url }: { url: string }, payslips: number) => {
    const visitor = await intake.requested(url);
    await visitor.upload('passport.txt');
    for (let at = 0; at < payslips; at++) await visitor.upload(`${at}.txt`, 'hello', 'payslips');
    return visitor;
  };
  await Promise.all([fill(midway, 1), fill(unsent, 3), fill(done, 3).then((visitor) => visitor.finalize())]);
  await owner.post(`${intake.path}/requests/${revoked.id}/revoke`);
  const counts = () => requests.map(({ email }) => smtp.mailsTo(email).length);

  await stowage.advanceClock(2 * HOUR);
  await expectMails(intake, 3);
  expect(counts()).toEqual([1, 1, 1, 0, 0]);
  const listedFor = ({ email }: { email: string }) => smtp.mailsTo(email)[0].text.match(/^• .*/gm);
  expect(listedFor(idle)).toEqual(['• Passport', '• Payslips (3 files missing)']);
  expect(listedFor(midway)).toEqual(['• Payslips (2 files missing)']);
  expect(smtp.mailsTo(unsent.email)[0].text).toContain('have not been sent to office@example.com yet');

  const stopLinkOf = ({ email }: { email: string }) => smtp.mailsTo(email)[0].links[1];
  const { raw, links } = smtp.mailsTo(idle.email)[0];
  expect(links[0]).toBe(idle.url);
  expect(raw).toMatch(/^Reply-To: office@example.com/m);
  expect(raw.replace(/\r\n\s+/g, ' ')).toContain(`List-Unsubscribe: <${stopLinkOf(idle)}>`);
  // A scanner only follows the link.
  expect((await send(stopLinkOf(midway))).status).toBe(200);
  const oneClick = {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: 'List-Unsubscribe=One-Click',
  };
  for (const url of [stopLinkOf(idle), stopLinkOf(unsent), `${stopLinkOf(unsent)}?resume`])
    expect((await send(url, oneClick)).status).toBe(200);
  expect((await send(stopLinkOf(idle).replace(idle.id, midway.id), oneClick)).status).toBe(404);
  expect((await intake.openLink(`#r=${stopLinkOf(idle).split('/').at(-1)}`)).status).toBe(401);

  // Three more fall due at once, and make one mail.
  await stowage.advanceClock(5 * DAY);
  await expectMails(intake, 5);
  expect(counts()).toEqual([1, 2, 2, 0, 0]);
  expect((await owner.post(`${intake.path}/requests/${idle.id}/remind`)).body.message).toMatch(/has stopped/);
  expect(await (await intake.requested(midway.url)).files()).toHaveLength(2);
});

test('a reminder waits out a mail server that is down', async () => {
  const { intake, requests } = await askWithoutMail(1);
  await smtp.stop();
  await stowage.advanceClock(2 * HOUR);
  await expect
    .poll(() => intake.items('/requests'))
    .toMatchObject([{ lastMail: { status: 'queued', error: expect.stringMatching(/ECONNREFUSED/) } }]);
  await smtp.start();
  await stowage.advanceClock(20 * MINUTE);
  await expectMails(intake, 1);
  expect(smtp.mailsTo(requests[0].email)).toHaveLength(1);
});

test('nobody is reminded twice, although a process is killed as it sends and two carry on', async () => {
  const { intake, requests } = await askWithoutMail(12);
  // The mails arrive, and their sender never hears that they did.
  const release = smtp.withholdReplies();
  await stowage.advanceClock(2 * HOUR);
  const counts = () => requests.map(({ email }) => smtp.mailsTo(email).length);
  await expect.poll(() => counts().filter(Boolean).length).toBe(MAILS_AT_ONCE);
  await stowage.kill();
  release();

  await stowage.start();
  const canShare = stowage.env.STOWAGE_DATABASE_URL !== undefined;
  const workers = await times(canShare ? 1 : 0, () =>
    startStowage({ args: ['--role', 'worker'], env: stowage.env, movableClock: true }),
  );
  for (const worker of workers) await worker.advanceClock(stowage.now() - worker.now());
  const lastMails = async (status: string) =>
    (await intake.items('/requests'))
      .map(({ lastMail }) => lastMail)
      .filter((mail) => mail.status === status);
  await expect.poll(() => lastMails('sent')).toHaveLength(requests.length - MAILS_AT_ONCE);

  await Promise.all([stowage, ...workers].map((server) => server.advanceClock(HOUR)));
  await expect
    .poll(() => lastMails('failed'))
    .toMatchObject(Array(MAILS_AT_ONCE).fill({ error: expect.stringMatching(/may not have arrived/) }));
  expect(counts()).toEqual(requests.map(() => 1));
});
