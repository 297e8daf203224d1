import { beforeAll, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake } from '../support/intakes.ts';
import { unzip } from '../support/library.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { aTimestamp, aUuid, DAY, times, UNKNOWN_ID } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const QUIETLY = { send: false };
const people = (count: number) => Array.from({ length: count }, () => ({ email: newAddress('client') }));
const personalIntake = (settings = {}) => activeIntake(owner, { accessMode: 'personal', ...settings });

test('a mailed link resumes its submission anywhere, and the event, inbox and exports say whose it is', async () => {
  const { receiver } = await addEndpoint(owner);
  const intake = await personalIntake({ replyTo: 'office@example.com' });
  const person = { email: newAddress('client'), name: '<b>Jörg</b> Weiß', reference: '=K-17' };
  const options = { dueAt: '2099-03-31T23:59:59+02:00', timeZone: 'Europe/Berlin', message: 'As discussed.' };
  const [request] = await intake.ask([{ ...person, email: ` ${person.email.toUpperCase()}` }], options);
  expect(request).toMatchObject({ id: aUuid, ...person, status: 'not_opened' });
  expect(request.url.startsWith(`${intake.data.url}#r=`)).toBe(true);

  const mail = await smtp.mailTo(person.email);
  expect(mail.links).toEqual([request.url]);
  expect(mail.text).toMatch(/Hello <b>Jörg.*• Documents.*As discussed.*by 31 March 2099\..*=K-17/s);
  expect(mail.html).not.toContain('<b>');
  expect(mail.raw).toMatch(/^Reply-To: office@example.com/m);

  const phone = await intake.requested(request.url);
  await phone.upload('first.txt');
  const laptop = await intake.requested(request.url);
  expect(laptop.submissionId).toBe(phone.submissionId);
  expect(await laptop.files()).toMatchObject([{ name: 'first.txt' }]);
  await laptop.finalize();
  const receipt = await (await intake.requested(request.url)).get('/submission');
  expect(receipt.body).toMatchObject({ status: 'submitted', email: null, request: person });

  const summary = { id: request.id, ...person };
  const { data } = await receiver.event('intake.completed');
  expect([data.request, data.submitter]).toEqual([summary, undefined]);
  expect(await intake.items('/submissions')).toMatchObject([{ request: summary, submitterEmail: null }]);
  expect(await intake.items('/files')).toMatchObject([{ request: summary }]);
  expect(await intake.items('/requests')).toMatchObject([
    { status: 'submitted', submissionId: phone.submissionId, lastMail: { kind: 'link', status: 'sent' } },
  ]);
  const text = async (path: string) => (await owner.get(`${intake.path}${path}`)).bytes.toString();
  expect(await text('/export')).toContain(`${request.id},${person.email},${person.name},'=K-17`);
  expect(await text('/requests/export')).toContain(request.url);
  const zipped = await unzip((await owner.get(`${intake.path}/archive`)).bytes);
  expect(Object.keys(zipped)).toEqual([expect.stringMatching(/Weiß =K-17 \w+\/Documents\/first.txt$/)]);
});

test('visits of a mail scanner use nothing up, and visits at once share one submission', async () => {
  const intake = await personalIntake();
  const [{ id, url }] = await intake.ask(people(1), QUIETLY);
  const visitors = await times(6, () => intake.requested(url, { unattended: true }));
  expect(new Set(visitors.map(({ submissionId }) => submissionId)).size).toBe(1);
  expect((await intake.read(`/requests/${id}`)).request).toMatchObject({
    status: 'not_opened',
    lastMail: null,
  });
  expect(await intake.items('/submissions')).toEqual([]);
  await intake.requested(url);
  expect((await intake.read(`/requests/${id}`)).request).toMatchObject({
    status: 'in_progress',
    openedAt: aTimestamp,
  });
});

test('a link takes the place of the email gate but not of a password, and `personal` admits nothing else', async () => {
  const intake = await activeIntake(owner);
  const [{ url }] = await intake.ask(people(1), QUIETLY);
  const [anonymous, asked] = [await intake.visitor(), await intake.requested(url)];

  await intake.change({ accessMode: 'personal' });
  expect((await anonymous.get('/submission')).body.reason).toBe('gate_changed');
  expect((await asked.get('/submission')).status).toBe(200);
  const { email } = people(1)[0];
  for (const path of ['/submissions', '/verify-password', '/request-email-otp', '/verify-email-otp'])
    expectError(
      await intake.stranger().post(path, { password: 'x', email, code: '123456' }),
      403,
      'FORBIDDEN',
    );
  expect((await owner.post(`${intake.path}/share-link`, { emails: [email] })).status).toBe(409);

  await intake.change({ accessMode: 'email_verify', allowedEmails: [email] });
  await (await intake.requested(url)).upload();

  await intake.change({ accessMode: 'password', password: 'open sesame' });
  expect((await asked.get('/submission')).body.reason).toBe('gate_changed');
  expect(await intake.openLink(url)).toMatchObject({ status: 401, body: { reason: 'password_needed' } });
  expect((await intake.openLink(url, { password: 'wrong' })).status).toBe(401);
  expect(await (await intake.requested(url, { password: 'open sesame' })).files()).toHaveLength(1);

  await intake.turn('disable');
  expect((await intake.openLink(url, { password: 'open sesame' })).status).toBe(410);
});

test("a link reaches nothing of another person's", async () => {
  const [intake, other] = [await personalIntake(), await personalIntake()];
  const [mine, theirs] = await intake.ask(people(2), QUIETLY);
  const [me, they] = [await intake.requested(mine.url), await intake.requested(theirs.url)];
  const { id: uploadId, fileId } = await they.upload();

  expect(await me.files()).toEqual([]);
  expect((await me.get(`/uploads/session/${uploadId}`)).status).toBe(404);
  expect((await me.post('/uploads/complete', { uploadId })).status).toBe(404);
  expect((await me.delete(`/files/${fileId}`)).status).toBe(404);
  for (const url of [
    mine.url.replace(mine.id, theirs.id),
    mine.url.slice(0, -1),
    `#r=${theirs.id}`,
    '#r=',
    '#r=ü.ü',
  ])
    expect((await intake.openLink(url)).status, url).toBe(401);
  expect((await other.openLink(mine.url)).status).toBe(401);
  expect((await owner.post(`${other.path}/requests/${mine.id}/revoke`)).status).toBe(404);

  const viewer = await owner.addMember('viewer');
  expect((await viewer.get(`${intake.path}/requests`)).body.items).toMatchObject([
    { url: null },
    { url: null },
  ]);
  expect((await viewer.get(`${intake.path}/requests/export`)).bytes.toString()).not.toContain('#r=');
});

test.each([
  ['revoked', 'POST', '/requests/:id/revoke', 1],
  ['replaced', 'POST', '/requests/:id/new-link', 1],
  ['erased', 'DELETE', '/requests/:id', 0],
  ['erased with its submission', 'DELETE', '/submissions/:submissionId', 0],
])('once a link is %s, it, its tokens and its upload URLs reach nothing', async (_, method, path, kept) => {
  const intake = await personalIntake();
  const [{ id, url, email }] = await intake.ask(people(1));
  await smtp.mailTo(email);
  const visitor = await intake.requested(url);
  await visitor.upload();
  const { uploadUrl } = (await visitor.createSession('late.txt')).body;

  const target = intake.path + path.replace(':id', id).replace(':submissionId', visitor.submissionId);
  expect((await owner.call(method, target)).status).toBe(200);
  expect(await intake.openLink(url)).toMatchObject({ status: 401, body: { reason: 'unknown' } });
  expect((await visitor.get('/submission')).status).toBe(401);
  expect((await visitor.post('/finalize')).status).toBe(401);
  expect((await owner.client.put(uploadUrl)).status).toBeGreaterThanOrEqual(400);
  expect(await intake.items('/files')).toHaveLength(kept);
  expect(await intake.items('/requests')).toHaveLength(kept);
  if (!kept) return expect(await intake.items('/share-logs')).toEqual([]);

  const { request } = (await owner.post(`${intake.path}/requests/${id}/new-link`, QUIETLY)).body;
  expect(await (await intake.requested(request.url)).files()).toMatchObject([{ name: 'a.txt' }]);
});

test('a corrected address gets a new link, until files have come', async () => {
  const intake = await personalIntake();
  const [{ email: typo }, { email }] = people(2);
  smtp.refused.add(typo);
  const [{ id, url }] = await intake.ask([{ email: typo }]);
  await expect.poll(() => intake.items('/requests?status=mail_failed')).toHaveLength(1);

  const path = `${intake.path}/requests/${id}`;
  await owner.patch(path, { email });
  expect((await intake.openLink(url)).status).toBe(401);
  await owner.post(`${path}/resend`);
  await (await intake.requested((await smtp.mailTo(email)).links[0])).upload();
  expectError(await owner.patch(path, { email: typo }), 409, 'INVALID_STATE');
});

test('asking takes 500 people at once, is safe to repeat, and names what it refuses', async () => {
  const intake = await draftIntake(owner);
  const ask = (body: object) => owner.post(`${intake.path}/requests`, body);
  const recipients = people(500);
  expectError(await ask({ recipients }), 409, 'INVALID_STATE');
  for (const [field, body] of Object.entries({
    recipients: { recipients: people(501) },
    'recipients.1.email': { recipients: [recipients[0], { email: 'a@example.com, b@example.com' }] },
    'recipients.0.name': { recipients: [{ ...recipients[0], name: 'A\r\nBcc: b@example.com' }] },
    'recipients.0.language': { recipients: [{ ...recipients[0], language: 'tlh' }] },
    dueAt: { recipients, dueAt: 'Friday' },
    timeZone: { recipients, timeZone: 'Berlin' },
  }))
    expect((await ask({ ...body, ...QUIETLY })).body.details).toMatchObject([{ field }]);

  const [first, second] = await times(2, () => ask({ recipients, ...QUIETLY }));
  expect(first.body.requests).toEqual(second.body.requests);
  expect(first.body.createdCount + second.body.createdCount).toBe(500);
  await intake.ask([{ ...recipients[0], reference: 'Their other company' }], QUIETLY);
  expect((await intake.read('/requests/counts')).total).toBe(501);

  await owner.delete(intake.path);
  await expect
    .poll(() => stowage.sql(`select 1 from intake_requests where intake_id = '${intake.data.id}'`))
    .toEqual([]);
});

test('the board counts, filters, searches and pages, and a bulk action says whom it skipped', async () => {
  const intake = await personalIntake();
  const names = ['Zoë Müller', 'Midway 100%', 'Done', 'Gone'];
  const requests = await intake.ask(
    people(4).map((person, at) => ({ ...person, name: names[at] })),
    QUIETLY,
  );
  const [late, midway, done, gone] = requests;
  await intake.requested(midway.url);
  const visitor = await intake.requested(done.url);
  await visitor.upload();
  await visitor.finalize();
  const bulk = async (action: string, targets: { id: string }[], more = {}) =>
    (
      await owner.post(`${intake.path}/requests/bulk`, {
        action,
        requestIds: targets.map(({ id }) => id),
        ...more,
      })
    ).body;
  await bulk('revoke', [gone]);
  await bulk('set_due', [late, done, gone], { dueAt: new Date(Date.now() - DAY).toISOString() });

  expect(await intake.read('/requests/counts')).toEqual({
    total: 4,
    counts: {
      not_opened: 1,
      in_progress: 1,
      submitted: 1,
      changes_requested: 0,
      approved: 0,
      revoked: 1,
      overdue: 1,
      mail_failed: 0,
    },
  });
  const listed = async (query: string) => (await intake.items(`/requests?${query}`)).map(({ name }) => name);
  for (const query of ['status=overdue', 'status=not_opened', 'q=muller+ZOE', `q=${late.email}`])
    expect(await listed(query), query).toEqual([late.name]);
  expect(await listed('q=%25')).toEqual([midway.name]);
  const { nextCursor } = await intake.read('/requests?limit=3');
  expect([...(await listed('limit=3')), ...(await listed(`cursor=${nextCursor}`))]).toEqual(
    names.toReversed(),
  );

  expect(await bulk('remind', [...requests, { id: UNKNOWN_ID }])).toEqual({
    done: [late.id, midway.id],
    skipped: [
      { id: done.id, reason: 'Nothing is owed.' },
      { id: gone.id, reason: expect.stringMatching(/revoked/) },
      { id: UNKNOWN_ID, reason: 'No such request.' },
    ],
  });
  expect((await smtp.mailTo(late.email)).text).toContain('This was due by');
});
