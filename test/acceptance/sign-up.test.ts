import { describe, expect, test } from 'vitest';
import { callApi, expectError, send } from '../support/client.ts';
import { cookieOf, type Dashboard, newAddress, newOwner, PASSWORD, tokenOf } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const HOUR = 3_600_000;
const smtp = useSmtp();
const stowage = useStowage({
  movableClock: true,
  env: () => ({ ...smtp.env, STOWAGE_SIGN_UP: 'open', STOWAGE_TRUST_PROXY: '127.0.0.1,::1' }),
});
let administrator: Dashboard;
let networks = 0;

const ask = (email: string, from = `198.51.100.${++networks}`) =>
  callApi(stowage.url, 'POST', '/auth/sign-up', { email }, { 'x-forwarded-for': from });
const preview = (token: string) => callApi(stowage.url, 'GET', `/auth/sign-up/finish?token=${token}`);
const finish = (token: string, fields = {}, headers = {}) =>
  callApi(stowage.url, 'POST', '/auth/sign-up/finish', { token, password: PASSWORD, ...fields }, headers);
const count = async (table: string) => (await stowage.sql(`select id from ${table}`)).length;

async function mailedLink(email: string) {
  const nth = smtp.mailsTo(email).length + 1;
  expect((await ask(email)).status).toBe(202);
  return (await smtp.mailTo(email, nth)).links[0];
}

test('nobody signs up before the server has its administrator', async () => {
  expectError(await ask(newAddress()), 409, 'INVALID_STATE', 'set this server up');
  administrator = await newOwner(stowage);
});

test('nothing exists until the link is used, and then one workspace on the default plan', async () => {
  const email = newAddress();
  const [link, spare] = [await mailedLink(email), await mailedLink(email)];
  // As a mail scanner would.
  expect((await send(link, { method: 'HEAD' })).status).not.toBe(404);
  expect((await preview(tokenOf(link))).body).toEqual({ email, hasAccount: false });
  expectError(await finish(tokenOf(link), { password: 'short' }), 400, 'VALIDATION_ERROR');
  expect([await count('users'), await count('workspaces')]).toEqual([1, 1]);

  const wanted = { workspaceName: 'Acme', plan: 'unlimited', isAdministrator: true };
  const replies = await Promise.all([link, link, spare].map((url) => finish(tokenOf(url), wanted)));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 401, 401]);
  const cookie = replies.map(cookieOf).join('');
  expect((await callApi(stowage.url, 'GET', '/me', undefined, { cookie })).body).toMatchObject({
    user: { email, isAdministrator: false },
    workspaces: [{ name: 'Acme', plan: 'free', role: 'owner' }],
  });
  expectError(
    await callApi(stowage.url, 'POST', '/workspaces', { name: 'More' }, { cookie }),
    403,
    'FORBIDDEN',
  );
});

test('an address with a workspace gets the same reply, and a mail that makes nothing', async () => {
  const [known, unknown] = [await ask(administrator.email), await ask(newAddress())];
  expect([known.status, known.body]).toEqual([unknown.status, unknown.body]);
  expect((await smtp.mailTo(administrator.email)).links).toEqual([`${stowage.url}/sign-in`]);
});

test('a member of another workspace gets one of their own, but only while signed in', async () => {
  const member = await administrator.addMember('viewer');
  const token = tokenOf(await mailedLink(member.email));
  expectError(await finish(token, { password: 'a new password' }), 401, 'UNAUTHORIZED', 'Sign in');
  expect((await finish(token, {}, { cookie: member.cookie })).status).toBe(201);
  expect((await member.api('GET', '/me')).body.workspaces).toMatchObject([
    { role: 'viewer' },
    { role: 'owner' },
  ]);
});

test("an invitation tells its maker of no account, and makes one only from the invited person's mail", async () => {
  const stranger = await newOwner(stowage);
  const email = newAddress();
  const invite = async (email: string) =>
    tokenOf((await stranger.post('/invitations', { email, role: 'viewer' })).body.link);
  const accept = (token: string) =>
    callApi(stowage.url, 'POST', '/auth/invitation', { token, password: PASSWORD });
  for (const token of [await invite(email), await invite(administrator.email)]) {
    for (const tried of [token, `${token}.forged`]) {
      const { invitation } = (await callApi(stowage.url, 'GET', `/auth/invitation?token=${tried}`)).body;
      expect(invitation.hasAccount).toBe(true);
      expectError(await accept(tried), 401, 'UNAUTHORIZED');
    }
  }
  expect((await accept(tokenOf((await smtp.mailTo(email)).links[0]))).status).toBe(200);
});

test('a link lasts a day', async () => {
  const token = tokenOf(await mailedLink(newAddress()));
  await stowage.advanceClock(24 * HOUR);
  expectError(await finish(token), 401, 'UNAUTHORIZED', 'expired');
});

describe('limits', () => {
  test('five a day for a mailbox, whatever follows a plus', async () => {
    for (const tag of [1, 2, 3, 4, 5]) expect((await ask(`flooded+${tag}@example.com`)).status).toBe(202);
    expectError(await ask('Flooded@example.com'), 429, 'RATE_LIMITED', 'this address');
  });

  test('twenty an hour from a network', async () => {
    const replies = await Promise.all(Array.from({ length: 21 }, () => ask(newAddress(), '203.0.113.9')));
    expect(replies.filter(({ status }) => status === 202)).toHaveLength(20);
    expectError(await ask(newAddress(), '203.0.113.9'), 429, 'RATE_LIMITED', 'your network');
  });

  test('five hundred an hour in all', async () => {
    const used = Array.from(
      { length: 475 },
      (_, at) => `('used-${at}', 'sign-up:all', 0, ${stowage.now() + HOUR})`,
    );
    await stowage.sql(`insert into rate_hits (id, bucket, taken_at, expires_at) values ${used.slice(1)}`);
    expect((await ask(newAddress())).status).toBe(202);
    expectError(await ask(newAddress()), 429, 'RATE_LIMITED', 'This server');
  });
});

test('it stays closed with single sign-on alone, and will not start without mail', async () => {
  const { code, stderr } = await stowage.run(['serve'], { env: { STOWAGE_SMTP_URL: '' } });
  expect([code, stderr]).toEqual([1, expect.stringContaining('STOWAGE_SMTP_URL is required')]);

  await stowage.stop();
  await stowage.start({
    STOWAGE_OIDC_ISSUER: `http://127.0.0.1:${stowage.port}`,
    STOWAGE_OIDC_CLIENT_ID: 'id',
    STOWAGE_OIDC_CLIENT_SECRET: 'secret',
    STOWAGE_OIDC_ONLY: 'true',
  });
  for (const reply of [await ask(newAddress()), await finish('any')])
    expectError(reply, 403, 'FORBIDDEN', 'single sign-on');
  expect((await callApi(stowage.url, 'GET', '/auth/options')).body).not.toHaveProperty('signUp');
});
