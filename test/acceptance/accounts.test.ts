import { beforeAll, describe, expect, test } from 'vitest';
import { callApi, expectError } from '../support/client.ts';
import {
  cookieOf,
  type Dashboard,
  newAddress,
  newOwner,
  PASSWORD,
  signIn,
  tokenOf,
} from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const MINUTE = 60_000;
const NEW_PASSWORD = 'another long password';

const smtp = useSmtp();
const stowage = useStowage({
  movableClock: true,
  env: (port) => ({
    ...smtp.env,
    STOWAGE_PUBLIC_URL: `http://localhost:${port}`,
    STOWAGE_TRUST_PROXY: '127.0.0.1',
  }),
});
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const post = (path: string, body: unknown, headers?: Record<string, string>) =>
  callApi(stowage.url, 'POST', `/auth${path}`, body, headers);
const trySignIn = (email: string, password: string, headers?: Record<string, string>) =>
  post('/sign-in/email', { email, password }, headers);
const statusWith = async (cookie: string) =>
  (await callApi(stowage.url, 'GET', '/me', undefined, { cookie })).status;
const from = (address: string) => ({ 'x-forwarded-for': address });

describe('init', () => {
  test('makes only the first account an administrator', async () => {
    const second = await newOwner(stowage, { name: 'Second', plan: 'free' });
    expect((await owner.api('GET', '/me')).body.user).toMatchObject({
      email: owner.email,
      isAdministrator: true,
    });
    expect((await second.api('GET', '/me')).body).toMatchObject({
      user: { isAdministrator: false },
      workspaces: [{ id: second.workspaceId, name: 'Second', role: 'owner', plan: 'free' }],
      instance: { publicUrl: stowage.url, smtp: true, localMode: false },
    });
  });

  test('gives an account another workspace, if the password is its own', async () => {
    const member = await owner.addMember('member');
    const flags = ['init', '--email', member.email.toUpperCase(), '--password-stdin'];
    expect(await stowage.run(flags, { input: NEW_PASSWORD })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another password'),
    });
    expect(Object.keys(await stowage.json(flags, `${PASSWORD}\r\n`))).toEqual([
      'workspaceId',
      'projectId',
      'apiKey',
    ]);
    expect((await member.api('GET', '/me')).body.workspaces).toMatchObject([
      { role: 'member' },
      { role: 'owner' },
    ]);
  });

  test.each([
    [['--email', 'a@example.com'], '', '--password-stdin'],
    [['--email', 'nobody', '--password-stdin'], PASSWORD, '--email'],
    [['--email', 'a@example.com', '--password-stdin'], 'short', 'at least 8'],
  ])('refuses %j and makes nothing', async (flags, input, cause) => {
    const before = await stowage.sql('select id from workspaces');
    expect(await stowage.run(['init', ...flags], { input })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(await stowage.sql('select id from workspaces')).toHaveLength(before.length);
  });
});

describe('sessions', () => {
  test('sign-in sets HttpOnly, SameSite cookies and sign-out ends the session', async () => {
    const reply = await trySignIn(` ${owner.email.toUpperCase()} `, PASSWORD);
    expect(reply.body).toEqual({
      user: { id: expect.any(String), email: owner.email, name: expect.any(String), isAdministrator: true },
    });
    expect(reply.headers.getSetCookie()[0]).toMatch(/^stowage\.session_token=/);
    for (const cookie of reply.headers.getSetCookie())
      expect(cookie).toMatch(/HttpOnly; SameSite=(Lax|Strict)/);
    const cookie = cookieOf(reply);
    expect(await statusWith(cookie)).toBe(200);
    expect((await post('/sign-out', undefined, { cookie })).status).toBe(200);
    expect(await statusWith(cookie)).toBe(401);
    expect(await statusWith(owner.cookie)).toBe(200);
  });

  test('a wrong password and an unknown address get the same answer', async () => {
    for (const [email, password] of [
      [owner.email, 'wrong'],
      [owner.email, ''],
      [owner.email, 'x'.repeat(5000)],
      [newAddress(), PASSWORD],
    ]) {
      const reply = await trySignIn(email, password);
      expectError(reply, 401, 'UNAUTHORIZED', 'The address or the password is wrong.');
      expect(reply.headers.getSetCookie()).toEqual([]);
    }
    expectError(await post('/sign-in/email', { email: owner.email }), 400, 'VALIDATION_ERROR', /password/);
  });

  test('there is no sign-up', async () => {
    expectError(
      await post('/sign-up/email', { email: newAddress(), password: PASSWORD, name: 'x' }),
      404,
      'NOT_FOUND',
    );
  });

  test('a cookie that is malformed, or lacks its signature, is no session', async () => {
    const [{ token }] = await stowage.sql('select token from user_sessions');
    for (const value of [token, `${token}.${'A'.repeat(43)}%3D`, '%', '%00', '"', 'é', '']) {
      expect(await statusWith(`stowage.session_token=${value}`), value).toBe(401);
    }
  });

  test('a key opens no dashboard route, and a cookie no key route', async () => {
    expectError(await owner.client.get('/me'), 401, 'UNAUTHORIZED', /API key does not work/);
    expectError(await owner.api('GET', `/files/${owner.projectId}`), 401, 'UNAUTHORIZED');
  });

  test.each([{ origin: 'https://elsewhere.example' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }])(
    'writes with %j are refused',
    async (given) => {
      const headers = given as Record<string, string>;
      expectError(await trySignIn(owner.email, PASSWORD, headers), 403, 'FORBIDDEN', /STOWAGE_PUBLIC_URL/);
      for (const path of [
        '/auth/sign-out',
        '/auth/change-password',
        '/auth/invitation',
        '/auth/setup',
        '/workspaces',
      ]) {
        expectError(await owner.api('POST', path, {}, headers), 403, 'FORBIDDEN', /another origin/);
      }
      expect(
        (await owner.api('PATCH', '/me', { name: 'Owner' }, { origin: stowage.url })).body.user.name,
      ).toBe('Owner');
    },
  );

  test('a session in use is extended, and an idle one ends', async () => {
    const member = await owner.addMember('member');
    const id = await member.userId();
    const expireAt = (time: number) =>
      stowage.sql(`update user_sessions set expires_at = ${time} where user_id = '${id}'`);
    await expireAt(Date.now() + 60 * MINUTE);
    expect((await member.get('/members')).headers.getSetCookie()).toEqual([
      expect.stringContaining('Max-Age=1209600'),
    ]);
    expect((await member.get('/members')).headers.getSetCookie()).toEqual([]);
    await expireAt(Date.now() - 1);
    expect(await statusWith(member.cookie)).toBe(401);
  });

  test('a user can sign their other browsers out', async () => {
    const member = await owner.addMember('member');
    const other = await signIn(stowage.url, member.email);
    await member.api('POST', '/auth/sign-out-others');
    expect([await statusWith(member.cookie), await statusWith(other)]).toEqual([200, 401]);
  });
});

describe('throttling', () => {
  /** Four at a time. Gives how many passwords were checked; the rest must have been throttled. */
  async function guess(email: string | (() => string), address: (attempt: number) => string, times: number) {
    const statuses: number[] = [];
    for (let sent = 0; sent < times; sent += 4) {
      const tries = [0, 1, 2, 3].map((n) =>
        trySignIn(typeof email === 'string' ? email : email(), 'wrong', from(address(sent + n))),
      );
      statuses.push(...(await Promise.all(tries)).map(({ status }) => status));
    }
    expect(new Set(statuses)).toEqual(new Set([401, 429]));
    return statuses.filter((status) => status === 401).length;
  }

  test('one address gets ten guesses, which lock nobody else out, and more after ten minutes', async () => {
    const { email } = await owner.addMember('member');
    expect(await guess(email, (n) => `2001:db8:1:2::${n}`, 12)).toBe(10);
    const refused = await trySignIn(email, PASSWORD, from('2001:db8:1:2::ff'));
    expectError(refused, 429, 'RATE_LIMITED', /Too many wrong passwords/);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await trySignIn(email, PASSWORD, from('192.0.2.1'))).status).toBe(200);
    await stowage.advanceClock(10 * MINUTE);
    expect((await trySignIn(email, PASSWORD, from('2001:db8:1:2::ff'))).status).toBe(200);
  });

  test('many addresses get thirty, while a known browser and a new password still work', async () => {
    const { email, cookie } = await owner.addMember('member');
    expect(await guess(email, (n) => `198.51.100.${n}`, 32)).toBe(30);
    expect((await trySignIn(email, PASSWORD, from('192.0.2.2'))).status).toBe(429);
    expect((await trySignIn(email, PASSWORD, { cookie: owner.cookie })).status).toBe(429);
    expect((await trySignIn(email, PASSWORD, { cookie })).status).toBe(200);
    await stowage.run(['reset-password', '--email', email, '--password-stdin'], { input: NEW_PASSWORD });
    expect((await trySignIn(email, NEW_PASSWORD, from('192.0.2.2'))).status).toBe(200);
    expect(await statusWith(cookie)).toBe(401);
  });

  test('one address gets fifty across accounts, known or not', async () => {
    expect(await guess(newAddress, () => '203.0.113.9', 52)).toBe(50);
  });
});

describe('passwords', () => {
  test('a change needs the present one, and ends the other sessions', async () => {
    const member = await owner.addMember('member');
    const other = await signIn(stowage.url, member.email);
    const change = (currentPassword: string, newPassword: string) =>
      member.api('POST', '/auth/change-password', { currentPassword, newPassword });
    expectError(await change('wrong', NEW_PASSWORD), 401, 'UNAUTHORIZED', /current password/);
    expectError(await change(PASSWORD, 'short'), 400, 'VALIDATION_ERROR', /at least 8/);
    expect((await change(PASSWORD, NEW_PASSWORD)).status).toBe(200);
    expect([await statusWith(member.cookie), await statusWith(other)]).toEqual([200, 401]);
    expect((await trySignIn(member.email, PASSWORD)).status).toBe(401);
    await signIn(stowage.url, member.email, NEW_PASSWORD);
  });

  test('a mailed link resets it once, and unknown addresses get the same answer', async () => {
    const { email, cookie } = await owner.addMember('member');
    const stranger = newAddress();
    for (const address of [stranger, email]) {
      expect(await post('/forgot-password', { email: address })).toMatchObject({
        status: 202,
        body: { success: true },
      });
    }
    const [link] = (await smtp.mailTo(email)).links;
    expect(link).toContain(`${stowage.url}/reset-password?token=`);
    expect(smtp.mailsTo(stranger)).toEqual([]);
    expect(JSON.stringify(await stowage.sql('select token_hash from password_resets'))).not.toContain(
      tokenOf(link),
    );

    const replies = await Promise.all(
      [1, 2, 3].map(() => post('/reset-password', { token: tokenOf(link), password: NEW_PASSWORD })),
    );
    const [won, ...lost] = replies.sort((a, b) => a.status - b.status);
    for (const reply of lost) expectError(reply, 401, 'UNAUTHORIZED', /has been used/);
    expect([await statusWith(cookieOf(won)), await statusWith(cookie)]).toEqual([200, 401]);
    await signIn(stowage.url, email, NEW_PASSWORD);
  });

  test('the mail waits out an outage, and an address gets three an hour', async () => {
    const { email } = await owner.addMember('member');
    await smtp.stop();
    for (const status of [202, 202, 202, 429])
      expect((await post('/forgot-password', { email })).status).toBe(status);
    await expect.poll(() => stowage.stderr).toContain('ECONNREFUSED');
    await smtp.start();
    expect((await smtp.mailTo(email, 3)).subject).toBe('Reset your Stowage password');
  });

  test('reset-password prints a link that lasts an hour, and is then pruned', async () => {
    const { email } = await owner.addMember('member');
    const token = tokenOf((await stowage.run(['reset-password', '--email', email])).stdout.trim());
    expect((await callApi(stowage.url, 'GET', `/auth/reset-password?token=${token}`)).body).toEqual({
      email,
    });
    await stowage.advanceClock(61 * MINUTE);
    expectError(
      await post('/reset-password', { token, password: NEW_PASSWORD }),
      401,
      'UNAUTHORIZED',
      /expired/,
    );
    await expect.poll(() => stowage.sql('select user_id from password_resets')).toEqual([]);
    expect((await stowage.run(['reset-password', '--email', newAddress()])).stderr).toContain(
      'has no account',
    );
  });
});
