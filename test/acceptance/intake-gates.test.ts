import { beforeAll, describe, expect, test } from 'vitest';
import { expectError, type Reply } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, type TestIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const smtp = useSmtp();
const stowage = useStowage({
  movableClock: true,
  env: () => ({ ...smtp.env, STOWAGE_TRUST_PROXY: '127.0.0.1,::1' }),
});
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const MINUTE = 60_000;
const password = 'open sesame';
const otherThan = (code: string) => (code === '000000' ? '000001' : '000000');
const behindPassword = () => activeIntake(owner, { accessMode: 'password', password });

async function behindEmail() {
  const email = newAddress('client');
  return { email, intake: await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: [email] }) };
}

function verify(intake: TestIntake, email: string, code: string, address?: string) {
  return intake.stranger(address).post('/verify-email-otp', { email, code });
}

async function tally(count: number, request: (at: number) => Promise<Reply>) {
  const statuses: Record<number, number> = {};
  for (const { status } of await Promise.all(Array.from({ length: count }, (_, at) => request(at)))) {
    statuses[status] = (statuses[status] ?? 0) + 1;
  }
  return statuses;
}

test('each gate is passed only by its own route', async () => {
  const { intake: byEmail, email } = await behindEmail();
  const [open, byPassword] = [await activeIntake(owner), await behindPassword()];
  const refused = [
    byEmail.stranger().post('/submissions'),
    byEmail.stranger().post('/verify-password', { password }),
    byPassword.stranger().post('/submissions'),
    byPassword.stranger().post('/request-email-otp', { email }),
    open.stranger().post('/verify-password', { password }),
    verify(open, email, '123456'),
  ];
  for (const reply of await Promise.all(refused)) expectError(reply, 403, 'FORBIDDEN');
});

test('a token lasts 24 hours, and neither it nor a password is stored or logged', async () => {
  const intake = await behindPassword();
  expectError(
    await intake.stranger().post('/verify-password', { password: 'Open sesame' }),
    401,
    'UNAUTHORIZED',
  );
  const reply = await intake.stranger().post('/verify-password', { password });
  const visitor = intake.stranger().enter(reply);
  expect(Math.round((Date.parse(reply.body.expiresAt) - stowage.now()) / (60 * MINUTE))).toBe(24);
  const kept = [
    await stowage.sql('select * from intakes'),
    await stowage.sql('select * from intake_tokens'),
    stowage.stderr,
    intake.data,
  ];
  for (const secret of [password, visitor.token]) expect(JSON.stringify(kept)).not.toContain(secret);

  await stowage.advanceClock(23.5 * 60 * MINUTE);
  expect(await visitor.files()).toEqual([]);
  await stowage.advanceClock(30 * MINUTE);
  expectError(await visitor.get('/submission'), 401, 'UNAUTHORIZED');
});

test('a password may be pasted with white space around it', async () => {
  await (await behindPassword()).visitor(` ${password}\u00a0\n`);
});

describe('a new gate', () => {
  const reasonOf = async (visitor) => (await visitor.get('/submission')).body.reason;

  test('stops those who are in until they pass it, and keeps their files', async () => {
    const intake = await activeIntake(owner);
    const visitor = await intake.visitor();
    const { fileId } = await visitor.upload();
    for (const changed of ['first', 'second']) {
      await intake.change({ accessMode: 'password', password: changed });
      expect(await reasonOf(visitor)).toBe('gate_changed');
      for (const reply of [await visitor.createSession(), await visitor.post('/finalize')])
        expectError(reply, 401, 'UNAUTHORIZED');
      visitor.enter(await visitor.post('/verify-password', { password: changed }));
      expect(await visitor.files()).toMatchObject([{ fileId }]);
    }
    await intake.change({ name: 'Renamed', password: 'second' });
    await visitor.finalize();
  });

  test('gives the files to the address that is verified, beside those that it had', async () => {
    const { intake, email } = await behindEmail();
    const earlier = await intake.verified(smtp, email);
    await earlier.upload('a.txt');
    const visitor = await (await intake.change({ accessMode: 'public' })).visitor();
    await visitor.upload('b.txt');
    await intake.change({ accessMode: 'email_verify' });
    expect(await reasonOf(visitor)).toBe('gate_changed');
    visitor.enter(
      await visitor.post('/verify-email-otp', { email, code: await visitor.askForCode(smtp, email) }),
    );
    expect(await intake.items('/submissions')).toMatchObject([
      { id: earlier.submissionId, submitterEmail: email, files: [{ name: 'a.txt' }, { name: 'b.txt' }] },
    ]);
  });
});

describe('a code', () => {
  test('has six digits, comes as text and HTML, matches without case and works once', async () => {
    const { intake, email } = await behindEmail();
    expect(
      (await intake.stranger().post('/request-email-otp', { email: ` ${email.toUpperCase()} ` })).status,
    ).toBe(202);
    const { subject, text, html } = await smtp.mailTo(email);
    const [code] = /^\d{6}(?= )/.exec(subject) as string[];
    expect(text).toContain(code);
    expect(html).toContain(code);
    expect(await tally(6, () => verify(intake, email.toUpperCase(), code))).toEqual({ 201: 1, 401: 5 });
  });

  test.each([
    [4, 201],
    [5, 401],
  ])('after %i wrong tries from different networks gives %i', async (tries, status) => {
    const { intake, email } = await behindEmail();
    const code = await intake.stranger().askForCode(smtp, email);
    expect(await tally(tries, (at) => verify(intake, email, otherThan(code), `192.0.2.${at}`))).toEqual({
      401: tries,
    });
    expect((await verify(intake, email, code)).status).toBe(status);
    await intake.verified(smtp, email);
  });

  test.each([
    [9, 201],
    [10, 401],
  ])('after %i minutes gives %i', async (minutes, status) => {
    const { intake, email } = await behindEmail();
    const code = await intake.stranger().askForCode(smtp, email);
    await stowage.advanceClock(minutes * MINUTE);
    expect((await verify(intake, email, code)).status).toBe(status);
  });

  test('is for its own address and intake only', async () => {
    const allowedEmails = [newAddress('client'), newAddress('client')];
    const settings = { accessMode: 'email_verify', allowedEmails };
    const [intake, other] = [await activeIntake(owner, settings), await activeIntake(owner, settings)];
    const code = await intake.stranger().askForCode(smtp, allowedEmails[0]);
    expectError(await verify(intake, allowedEmails[1], code), 401, 'UNAUTHORIZED');
    expectError(await verify(other, allowedEmails[0], code), 401, 'UNAUTHORIZED');
  });

  test('resumes the unfinalized submission, and starts another after finalize', async () => {
    const { intake, email } = await behindEmail();
    const laptop = await intake.verified(smtp, email);
    const { fileId } = await laptop.upload();
    const phone = await intake.verified(smtp, email);
    expect((await phone.get('/submission')).body).toMatchObject({
      submissionId: laptop.submissionId,
      email,
      files: [{ fileId }],
    });
    await laptop.finalize();
    expect((await intake.verified(smtp, email)).submissionId).not.toBe(laptop.submissionId);
  });

  test('and its token stop working while the address is off the list', async () => {
    const { intake, email } = await behindEmail();
    const visitor = await intake.verified(smtp, email);
    await visitor.upload();
    const code = await visitor.askForCode(smtp, email);
    await intake.change({ allowedEmails: [newAddress('client')] });
    expectError(await verify(intake, email, code), 401, 'UNAUTHORIZED');
    expectError(await visitor.get('/submission'), 401, 'UNAUTHORIZED');
    await intake.change({ allowedEmails: [email] });
    expect(await visitor.files()).toHaveLength(1);
  });
});

test('no public reply tells a listed address from another, up to and past every limit', async () => {
  const { intake, email: listed } = await behindEmail();
  const unlisted = newAddress('stranger');
  const metadata = (await intake.stranger().get()).body;
  expect(Object.keys(metadata).sort()).toEqual([
    'accessMode',
    'branding',
    'customQuestions',
    'expiresAt',
    'extraExtensions',
    'language',
    'maxFileSize',
    'name',
    'questions',
    'status',
    'uploadFields',
  ]);
  expect(JSON.stringify(metadata)).not.toContain('@');

  const probe = async (email: string, address: string) => {
    const replies = [await verify(intake, email, 'wrong', address)];
    for (let round = 0; round < 11; round++) {
      replies.push(await intake.stranger(address).post('/request-email-otp', { email }));
      for (let guess = 0; guess < 6; guess++) replies.push(await verify(intake, email, 'wrong', address));
    }
    return replies.map(({ status, body, headers }) => [
      status,
      body.success,
      body.message?.split('.')[0],
      [...headers.keys()],
    ]);
  };
  const [forListed, forUnlisted] = await Promise.all([
    probe(listed, '192.0.2.1'),
    probe(unlisted, '192.0.2.2'),
  ]);
  expect(forUnlisted).toEqual(forListed);
  expect(forListed.filter(([status]) => status === 202)).toHaveLength(11);
  expectError(await verify(intake, listed, 'wrong', '192.0.2.3'), 429, 'RATE_LIMITED', /wrong codes/);

  await expect.poll(async () => (await intake.items('/share-logs?kind=code')).length).toBe(22);
  const log = await intake.items('/share-logs');
  expect(log.filter(({ recipient, status }) => recipient === unlisted && status === 'skipped')).toHaveLength(
    11,
  );
  expect(log.find(({ recipient }) => recipient === listed)).toMatchObject({
    status: 'skipped',
    error: expect.stringMatching(/Too many/),
  });
  expect(smtp.mailsTo(unlisted)).toEqual([]);

  await intake.change({});
  await intake.verified(smtp, listed);
});

describe('limits', () => {
  test('an office gets in; past that, one IPv6 /64 waits while others do not', async () => {
    const intake = await activeIntake(owner);
    const start = (address: string) => intake.stranger(address).post('/submissions');
    for (let batch = 0; batch < 6; batch++) {
      expect(await tally(50, (at) => start(`2001:db8:0:1:${batch}::${at}`))).toEqual({ 201: 50 });
    }
    const refused = await start('2001:db8:0:1:ffff::1');
    expectError(refused, 429, 'RATE_LIMITED');
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await start('2001:db8:0:2::1')).headers.get('ratelimit')).toMatch(/r=299;/);
    await stowage.advanceClock(10 * MINUTE);
    expect((await start('2001:db8:0:1::1')).status).toBe(201);
  });

  test('wrong passwords are limited for each network and for all together, until the password changes', async () => {
    const intake = await behindPassword();
    const attempt = (address: string, typed: string) =>
      intake.stranger(address).post('/verify-password', { password: typed });
    expect((await attempt('192.0.2.1', password)).status).toBe(201);
    expect(await tally(32, () => attempt('192.0.2.1', 'wrong'))).toEqual({ 401: 30, 429: 2 });
    expectError(await attempt('192.0.2.1', password), 429, 'RATE_LIMITED', /your network/);
    expect((await attempt('192.0.2.2', password)).status).toBe(201);

    // Each guess costs a slow hash, so most of the other networks' are written in directly.
    const [{ bucket, expires_at }] = await stowage.sql(
      `select * from rate_hits where bucket like 'intake-all-passwords:${intake.data.id}%'`,
    );
    const hits = Array.from({ length: 67 }, (_, at) => `('guess-${at}', '${bucket}', ${expires_at})`);
    await stowage.sql(`insert into rate_hits (id, bucket, expires_at) values ${hits.join()}`);
    expect(await tally(6, (at) => attempt(`198.51.100.${at}`, 'wrong'))).toEqual({ 401: 3, 429: 3 });
    expectError(await attempt('203.0.113.1', password), 429, 'RATE_LIMITED', /this page/);

    await intake.change({ password: 'a new one' });
    expectError(await attempt('192.0.2.1', password), 401, 'UNAUTHORIZED');
    expect((await attempt('192.0.2.1', 'a new one')).status).toBe(201);
  });
});
