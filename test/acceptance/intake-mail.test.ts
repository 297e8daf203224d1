import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake, TestIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { startStowage, useStowage } from '../support/stowage.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const clients = (count: number) => Array.from({ length: count }, () => newAddress('client'));

async function stopSmtp() {
  await smtp.stop();
  onTestFinished(async () => {
    await smtp.start();
  });
}

test('a link goes to each listed address once, and every attempt is logged with its cause', async () => {
  const [listed, bounced, unlisted] = clients(3);
  smtp.refused.add(bounced);
  const intake = await activeIntake(owner, {
    name: '<b>Tax</b> papers',
    accessMode: 'email_verify',
    allowedEmails: [listed, bounced],
  });
  const emails = [listed, ` ${listed.toUpperCase()}`, bounced, unlisted];
  expect(
    (await owner.post(`${intake.path}/share-link`, { emails, message: '<i>By Friday</i>' })).body,
  ).toEqual({
    sent: [listed],
    skipped: [{ email: unlisted, reason: expect.stringMatching(/allowed/) }],
    failed: [{ email: bounced, message: expect.stringMatching(/refused the recipient's address/) }],
  });
  const mail = await smtp.mailTo(listed);
  expect(mail).toMatchObject({
    to: [listed],
    links: [intake.data.url],
    text: expect.stringContaining('<i>By Friday</i>'),
  });
  expect(mail.html).toContain(`href="${intake.data.url}"`);
  expect(mail.html).not.toMatch(/<[bi]>/);
  expect([smtp.mailsTo(listed).length, smtp.mailsTo(unlisted).length]).toEqual([1, 0]);

  const first = await intake.read('/share-logs?limit=2');
  const log = [...first.items, ...(await intake.items(`/share-logs?cursor=${first.nextCursor}`))];
  expect(log.sort((a, b) => a.status.localeCompare(b.status))).toMatchObject([
    { recipient: bounced, status: 'failed', sender: owner.email, error: expect.stringMatching(/550/) },
    {
      recipient: listed,
      status: 'sent',
      sender: owner.email,
      error: null,
      kind: 'link',
      timestamp: expect.any(String),
    },
    { recipient: unlisted, status: 'skipped', error: expect.stringMatching(/allowed/) },
  ]);
});

test('sharing takes 1 to 20 plain addresses and an active intake', async () => {
  const intake = await draftIntake(owner, { accessMode: 'password', password: 'open sesame' });
  const share = (emails: string[]) => owner.post(`${intake.path}/share-link`, { emails });
  expectError(await share(clients(1)), 409, 'INVALID_STATE', /draft/);
  await intake.turn('activate');
  for (const emails of [[], clients(21), ['a@example.com\r\nBcc: b@example.com'], ['nobody']]) {
    expectError(await share(emails), 400, 'VALIDATION_ERROR');
  }
  const twenty = clients(20);
  expect((await share(twenty)).body).toEqual({ sent: twenty, skipped: [], failed: [] });
  expect((await smtp.mailTo(twenty[0])).text).not.toContain('open sesame');
  await intake.turn('disable');
  expectError(await share(twenty), 409, 'INVALID_STATE', /disabled/);
});

test('the owner sees who has sent nothing, reminds them, and hears of a submission', async () => {
  const allowedEmails = clients(3);
  const [done, midway, silent] = allowedEmails;
  const intake = await activeIntake(owner, {
    name: 'Noticed',
    accessMode: 'email_verify',
    allowedEmails,
    notifyOwner: true,
  });
  const visitor = await intake.verified(smtp, done);
  await visitor.upload();
  const { submissionId, completedAt } = await visitor.finalize();
  await (await intake.verified(smtp, midway)).upload();
  expect(await smtp.mailTo(owner.email)).toMatchObject({
    subject: 'New submission: Noticed',
    text: expect.stringContaining(`${done} sent one file`),
  });

  expect((await owner.post(`${intake.path}/remind`)).body).toEqual({
    sent: [midway, silent],
    skipped: [],
    failed: [],
  });
  expect(await smtp.mailTo(silent)).toMatchObject({ subject: 'Reminder: Noticed', links: [intake.data.url] });
  expect((await owner.post(`${intake.path}/remind`, { emails: [done] })).body.skipped).toMatchObject([
    { email: done },
  ]);
  expect(await intake.items('/recipients')).toMatchObject([
    { email: done, status: 'submitted', submissionId, completedAt, lastMailedAt: null },
    { email: midway, status: 'not_submitted', completedAt: null },
    { email: silent, status: 'nothing_sent', submissionId: null, lastMailedAt: expect.any(String) },
  ]);
  expectError(await owner.post(`${(await activeIntake(owner)).path}/remind`), 400, 'VALIDATION_ERROR');
});

test('an SMTP outage gives failed entries with the cause, and loses no submission', async () => {
  const [email] = clients(1);
  const intake = await activeIntake(owner, {
    accessMode: 'email_verify',
    allowedEmails: [email],
    notifyOwner: true,
  });
  const visitor = await intake.verified(smtp, email);
  await visitor.upload();
  await stopSmtp();

  const cause = expect.stringMatching(/ECONNREFUSED/);
  expect((await owner.post(`${intake.path}/share-link`, { emails: [email] })).body.failed).toEqual([
    { email, message: cause },
  ]);
  expect((await visitor.post('/request-email-otp', { email })).status).toBe(202);
  await visitor.finalize();
  const failures = async () =>
    (await intake.items('/share-logs')).filter(({ status }) => status === 'failed');
  await expect
    .poll(failures)
    .toMatchObject(['notice', 'code', 'link'].map((kind) => ({ kind, error: cause })));
  expect(await intake.items('/submissions')).toMatchObject([
    { status: 'submitted', files: [{ name: 'a.txt' }] },
  ]);
});

test('asking for a code does not wait for the mail server', async () => {
  const [email] = clients(1);
  const intake = await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: [email] });
  await smtp.stop();
  const silent = createServer().listen(smtp.port, '127.0.0.1');
  await once(silent, 'listening');
  const connected = once(silent, 'connection');

  expect((await intake.stranger().post('/request-email-otp', { email })).status).toBe(202);
  const [socket] = (await connected) as [Socket];
  expect(await intake.items('/share-logs')).toEqual([]);
  socket.end('421 Come back later\r\n');
  await expect
    .poll(() => intake.items('/share-logs'))
    .toMatchObject([{ status: 'failed', error: expect.stringMatching(/421/) }]);
  socket.destroy();
  await new Promise((resolve) => silent.close(resolve));
  await smtp.start();
});

test('a mail server that never answers is waited for once, not for each address', async () => {
  const sockets: Socket[] = [];
  const silent = createServer((socket) => sockets.push(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    silent.close();
  });
  const url = `smtp://127.0.0.1:${(silent.address() as AddressInfo).port}?greetingTimeout=100`;
  const member = await newOwner(await startStowage({ env: { ...smtp.env, STOWAGE_SMTP_URL: url } }));
  const intake = await activeIntake(member);
  const emails = clients(20);
  const { failed } = (await member.post(`${intake.path}/share-link`, { emails })).body;
  expect(failed).toEqual(
    emails.map((email) => ({ email, message: expect.stringMatching(/did not answer in time/) })),
  );
  expect(await intake.items('/share-logs')).toHaveLength(20);
  expect(sockets.length).toBeLessThanOrEqual(3);
});

test("notices go to the intake's maker, and to the owner once the maker has left", async () => {
  const maker = await owner.addMember('member');
  const intake = new TestIntake(owner, (await activeIntake(maker, { notifyOwner: true })).data);
  const submit = async () => {
    const visitor = await intake.visitor();
    await visitor.upload();
    await visitor.finalize();
  };
  await submit();
  expect((await owner.delete(`/members/${(await maker.api('GET', '/me')).body.user.id}`)).status).toBe(200);
  await submit();
  await expect
    .poll(() => intake.items('/share-logs?kind=notice'))
    .toMatchObject([owner, maker].map(({ email }) => ({ recipient: email, status: 'sent' })));
});
