import { beforeAll, describe, expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, type TestIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const smtp = useSmtp();
const stowage = useStowage({
  movableClock: true,
  env: (port) => ({ ...smtp.env, STOWAGE_CDN_URL: `http://127.0.0.1:${port}` }),
});
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const DAY = 86_400_000;
const TABLES = ['submissions', 'uploads', 'codes', 'mails'];
const rowsOf = ({ data }: TestIntake, table: string) =>
  stowage.sql(`select * from intake_${table} where intake_id = '${data.id}'`);
const traces = async (intake: TestIntake) =>
  JSON.stringify([await intake.read(), ...(await Promise.all(TABLES.map((table) => rowsOf(intake, table))))]);
const fileStatus = async ({ fileId }: { fileId: string }) =>
  (await owner.client.get(`/files/${fileId}`)).status;

/** The text of each entry of a small, uncompressed ZIP, by its central directory. */
function textsIn(zip: Buffer) {
  const texts: Record<string, string> = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50; ) {
    const [nameLength, header] = [zip.readUInt16LE(at + 28), zip.readUInt32LE(at + 42)];
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    texts[zip.toString('utf8', at + 46, at + 46 + nameLength)] = zip.toString(
      'utf8',
      start,
      start + zip.readUInt32LE(at + 20),
    );
    at += 46 + nameLength + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return texts;
}

/** One finalized submission with two files of one name, and a later one that was left midway. */
async function withSubmissions() {
  const allowedEmails = [newAddress('client'), newAddress('client'), newAddress('client')];
  const questions = { name: 'optional', note: 'optional' };
  const intake = await activeIntake(owner, { accessMode: 'email_verify', allowedEmails, questions });
  const done = await intake.verified(smtp, allowedEmails[0]);
  const sent = [await done.upload('=1+1.txt', 'first'), await done.upload('=1+1.txt', 'second')];
  await done.finalize({ name: '=Client', note: 'Two\n"lines"' });
  const midway = await intake.verified(smtp, allowedEmails[1]);
  const left = await midway.upload('draft.txt');
  await intake.verified(smtp, allowedEmails[2]);
  return { intake, allowedEmails, done, midway, sent, left };
}

describe('the inbox', () => {
  test('shows whose each submission and file is, and which are not submitted', async () => {
    const { intake, allowedEmails, done, midway, sent, left } = await withSubmissions();
    const submissions = await intake.items('/submissions');
    expect(submissions).toMatchObject([
      {
        id: midway.submissionId,
        status: 'not_submitted',
        submitterEmail: allowedEmails[1],
        completedAt: null,
        deletesAt: expect.any(String),
        files: [{ name: 'draft.txt' }],
      },
      {
        id: done.submissionId,
        status: 'submitted',
        submitterEmail: allowedEmails[0],
        answers: { name: '=Client' },
        deletesAt: null,
      },
    ]);
    expect(await intake.items('/submissions?status=submitted')).toEqual([submissions[1]]);
    expect(await intake.items('/submissions?status=not_submitted')).toEqual([submissions[0]]);
    expect(await intake.read(`/submissions/${done.submissionId}`)).toEqual({ submission: submissions[1] });

    const first = await intake.read('/files?limit=2');
    expect([...first.items, ...(await intake.items(`/files?cursor=${first.nextCursor}`))]).toMatchObject([
      { id: left.fileId, submitterEmail: allowedEmails[1], submissionStatus: 'not_submitted' },
      {
        id: sent[1].fileId,
        submitterEmail: allowedEmails[0],
        submissionStatus: 'submitted',
        fieldKey: 'documents',
      },
      { id: sent[0].fileId, uploadedVia: 'intake' },
    ]);
  });

  test('downloads as ZIPs that keep two files of one name', async () => {
    const { intake, done, allowedEmails } = await withSubmissions();
    const one = textsIn((await owner.get(`${intake.path}/submissions/${done.submissionId}/archive`)).bytes);
    expect(Object.values(one)).toEqual(['first', 'second', 'name: =Client\r\nnote: Two\n"lines"\r\n']);
    expect(one['Documents/=1+1.txt']).toBe('first');
    const all = textsIn((await owner.get(`${intake.path}/archive`)).bytes);
    expect(Object.values(all)).toEqual(Object.values(one));
    for (const path of Object.keys(all)) expect(path.split('/')[0]).toContain(allowedEmails[0]);
  });

  test("names a ZIP's folders by today's labels, in any script", async () => {
    const intake = await activeIntake(owner, {
      uploadFields: ['Passport', '护照', '照片', 'Old'].map((label) => ({ label })),
    });
    const visitor = await intake.visitor();
    for (const { key } of intake.data.uploadFields) await visitor.upload('a.txt', key, key);
    const labels = ['ID / visa', '照片', '照片'];
    await intake.change({
      uploadFields: labels.map((label, at) => ({ ...intake.data.uploadFields[at], label })),
    });
    const { bytes } = await owner.get(`${intake.path}/submissions/${visitor.submissionId}/archive`);
    expect(Object.keys(textsIn(bytes))).toEqual([
      'ID visa/a.txt',
      '照片/a.txt',
      '照片 (2)/a.txt',
      'Old/a.txt',
    ]);
  });

  test('lists by the time of sending, or else of starting, across pages', async () => {
    const intake = await activeIntake(owner);
    const [early, midway, late] = [await intake.visitor(), await intake.visitor(), await intake.visitor()];
    for (const visitor of [early, midway, late]) await visitor.upload();
    await late.finalize();
    await stowage.advanceClock(1000);
    await early.finalize();
    const listed = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await intake.read(`/submissions?limit=1&cursor=${cursor}`);
      listed.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    expect(listed).toEqual([early, late, midway].map(({ submissionId }) => submissionId));
  });

  test('exports a CSV in which what visitors wrote stays text', async () => {
    const { intake, allowedEmails } = await withSubmissions();
    const [headings, midway, done, end] = (await owner.get(`${intake.path}/export`)).bytes
      .toString()
      .split('\r\n');
    expect(headings).toBe(
      '\ufeffSubmission,Status,Started,Submitted,Email,Name,Reference,Note,Files,Bytes,Documents',
    );
    expect(midway).toContain(',Not submitted,');
    expect(done).toContain(`${allowedEmails[0]},'=Client,,"Two\n""lines""",2,11,"'=1+1.txt\n'=1+1.txt"`);
    expect(end).toBe('');
  });

  test("does not reach another intake's submission", async () => {
    const { done } = await withSubmissions();
    const path = `${(await activeIntake(owner)).path}/submissions/${done.submissionId}`;
    for (const reply of [await owner.get(path), await owner.get(`${path}/archive`), await owner.delete(path)])
      expectError(reply, 404, 'NOT_FOUND');
  });
});

test("a visitor's name cannot lead out of their folder in a ZIP", async () => {
  const intake = await activeIntake(owner, { questions: { name: 'required' } });
  const visitor = await intake.visitor();
  await visitor.upload();
  await visitor.finalize({ name: '../..\\up' });
  const [path] = Object.keys(textsIn((await owner.get(`${intake.path}/archive`)).bytes));
  expect(path).toMatch(/^\d{4}-[^/\\]+\/Documents\/a\.txt$/);
});

test("erasing removes a submission's files, address and answers, from webhook bodies too", async () => {
  const receiver = await startReceiver();
  const { webhook } = (await owner.post('/webhooks', { url: receiver.url })).body;
  const { intake, allowedEmails, done, midway, sent, left } = await withSubmissions();
  const underWay = await midway.send('under way.txt');
  await receiver.event('intake.completed');
  for (const { submissionId } of [done, midway]) {
    expect((await owner.delete(`${intake.path}/submissions/${submissionId}`)).body).toEqual({
      success: true,
    });
  }
  expect(await Promise.all([...sent, left].map(fileStatus))).toEqual([404, 404, 404]);
  expect(await owner.client.status(underWay.uploadId)).toBe('CANCELLED');
  expectError(await done.get('/submission'), 401, 'UNAUTHORIZED');
  expect([await intake.items('/submissions'), await intake.items('/files')]).toEqual([[], []]);
  const kept = JSON.stringify(await Promise.all(TABLES.map((table) => rowsOf(intake, table))));
  for (const text of [allowedEmails[0], allowedEmails[1], '=Client']) expect(kept).not.toContain(text);

  await expect.poll(() => receiver.events('file.deleted').length).toBe(3);
  await stowage.advanceClock(DAY);
  const bodies = async () =>
    JSON.stringify(await stowage.sql(`select * from webhook_deliveries where webhook_id = '${webhook.id}'`));
  await expect.poll(bodies).not.toMatch(/=Client|=1\+1|@example\.com/);
  expect(await bodies()).toContain(done.submissionId);
  await owner.delete(`/webhooks/${webhook.id}`);
});

test('erasing takes the address off the list and out of the mail log, once it has no other submission', async () => {
  const email = newAddress('client');
  const intake = await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: [email] });
  await owner.post(`${intake.path}/share-link`, { emails: [email] });
  const ids = [];
  for (const name of ['first.txt', 'second.txt']) {
    const visitor = await intake.verified(smtp, email);
    await visitor.upload(name);
    ids.push((await visitor.finalize()).submissionId);
  }
  await intake.verified(smtp, email);
  await intake.stranger().askForCode(smtp, email);

  await owner.delete(`${intake.path}/submissions/${ids[0]}`);
  expect(await intake.items('/recipients')).toMatchObject([{ email, status: 'submitted' }]);
  await owner.delete(`${intake.path}/submissions/${ids[1]}`);
  expect(await traces(intake)).not.toContain(email);
  expect((await owner.post(`${intake.path}/remind`)).body).toEqual({ sent: [], skipped: [], failed: [] });
  expect((await intake.change({ name: 'Still editable' })).data).toMatchObject({
    allowedEmails: [],
    submissionCount: 2,
    erasedSubmissionCount: 2,
  });
});

test("every change, download and export is audited, without a visitor's words", async () => {
  const { intake, done } = await withSubmissions();
  await intake.change({ name: 'Audited' });
  const submission = `${intake.path}/submissions/${done.submissionId}`;
  for (const path of [`${intake.path}/export`, `${intake.path}/archive`, `${submission}/archive`])
    await owner.get(path);
  for (const action of ['share-link', 'remind'])
    await owner.post(`${intake.path}/${action}`, { emails: [newAddress('client')] });
  await owner.delete(submission);
  await intake.turn('disable');
  await owner.delete(intake.path);
  const { items } = (await owner.get('/audit-log?limit=11')).body;
  const actions =
    'intake.deleted intake.disabled submission.erased intake.reminded intake.shared submission.downloaded intake.downloaded intake.exported intake.updated intake.activated intake.created';
  expect(items).toMatchObject(actions.split(' ').map((action) => ({ action })));
  expect(JSON.stringify(items)).not.toMatch(/client-|=1\+1|=Client/);
});

test('retention takes unsubmitted files after 30 days or as set, and submitted ones only if asked', async () => {
  const usual = await withSubmissions();
  const [brief, retained] = [await activeIntake(owner, { unsubmittedDays: 2 }), await activeIntake(owner)];
  const abandoned = await (await brief.visitor()).upload();
  const visitor = await retained.visitor();
  const submitted = await visitor.upload();
  await visitor.finalize();
  await retained.change({ retentionDays: 29 });
  const gated = await withSubmissions();
  await owner.post(`${gated.intake.path}/share-link`, { emails: gated.allowedEmails });
  await gated.intake.change({ retentionDays: 29 });
  await usual.done.post('/request-email-otp', { email: newAddress('stranger') });

  await stowage.advanceClock(28 * DAY);
  await expect.poll(() => fileStatus(abandoned)).toBe(404);
  await expect.poll(() => rowsOf(usual.intake, 'codes')).toEqual([]);
  expect(await stowage.sql('select * from intake_tokens')).toEqual([]);
  expect(await rowsOf(usual.intake, 'submissions')).toHaveLength(2);
  expect(await Promise.all([usual.left, submitted].map(fileStatus))).toEqual([200, 200]);

  await stowage.advanceClock(2 * DAY);
  await expect.poll(() => Promise.all([usual.left, submitted].map(fileStatus))).toEqual([404, 404]);
  await expect.poll(() => rowsOf(usual.intake, 'mails')).toEqual([]);
  expect(await Promise.all(usual.sent.map(fileStatus))).toEqual([200, 200]);
  expect(await usual.intake.items('/submissions')).toMatchObject([{ status: 'submitted' }]);
  expect(await retained.items('/submissions')).toEqual([]);
  // Those who never submitted are still awaited.
  await expect.poll(() => traces(gated.intake)).not.toContain(gated.allowedEmails[0]);
  expect((await gated.intake.read()).intake.allowedEmails).toEqual(gated.allowedEmails.slice(1));
});

test('the page is not indexed, sends no referrer, and may reach only us and the CDN', async () => {
  const { url } = (await activeIntake(owner)).data;
  const page = await send(url);
  expect(page.status).toBe(200);
  expect(page.headers.get('referrer-policy')).toBe('no-referrer');
  expect(page.headers.get('x-robots-tag')).toMatch(/noindex/);
  const policy = page.headers.get('content-security-policy')?.split('; ');
  expect(policy).toEqual(
    expect.arrayContaining([
      "default-src 'none'",
      "script-src 'self'",
      `connect-src 'self' http://127.0.0.1:${stowage.port}`,
    ]),
  );
  const [script] = /\/i\/assets\/[^"]+\.js/.exec(page.bytes.toString()) as string[];
  expect((await send(stowage.url + script)).headers.get('content-type')).toMatch(/javascript/);
  expect((await fetch(`${url}/`)).url).toBe(url);
  expect((await send(url.replace('localhost', '127.0.0.1'))).status).toBe(404);
});
