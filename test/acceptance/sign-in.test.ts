import { beforeAll, describe, expect, test } from 'vitest';
import { callApi, expectError, type Reply } from '../support/client.ts';
import {
  cookieOf,
  Dashboard,
  newAddress,
  newOwner,
  PASSWORD,
  signIn,
  tokenOf,
} from '../support/dashboard.ts';
import { addApp, addPasskey, keyIn, TOTP_PERIOD_MS, totpCode } from '../support/factors.ts';
import { singleSignOn, useOidcProvider } from '../support/oidc.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';

const provider = useOidcProvider();
const stowage = useStowage({ movableClock: true, env: (port) => provider.env(port) });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const confirmed = { password: PASSWORD };
const post = (path: string, body: unknown = {}, cookie = '') =>
  callApi(stowage.url, 'POST', path, body, { cookie });
const whoIs = async (cookie: string) =>
  (await callApi(stowage.url, 'GET', '/me', undefined, { cookie })).body.user?.email;
const giveCode = (cookie: string, code: string) => post('/auth/second-factor', { code }, cookie);

/** Gives the cookie of a sign-in that has stopped for the second factor, and is no session. */
async function stopped(reply: Reply) {
  expectError(reply, 401, 'UNAUTHORIZED', /has a second factor/);
  expect(cookieOf(reply)).not.toContain('session_token');
  return cookieOf(reply);
}
const halfWay = async (email: string) => stopped(await post('/auth/sign-in/email', { email, ...confirmed }));

async function invite(email: string, host = owner) {
  return tokenOf((await host.post('/invitations', { email, role: 'member', sendMail: false })).body.link);
}

describe('a second factor', () => {
  test('takes the password to add, ends other sessions, and accepts each code once', async () => {
    const person = await owner.addMember('member');
    const other = await signIn(stowage.url, person.email);
    expectError(await person.api('POST', '/auth/factors/totp', {}), 400, 'VALIDATION_ERROR', /password/);
    expectError(await person.api('POST', '/auth/factors/totp', { password: 'wrong' }), 401, 'UNAUTHORIZED');
    const app = await addApp(person);
    expect([await whoIs(person.cookie), await whoIs(other)]).toEqual([person.email, undefined]);

    const cookie = await halfWay(person.email);
    expectError(await giveCode(cookie, app.usedCode), 401, 'UNAUTHORIZED', /has been used/);
    const code = app.nextCode();
    const both = await Promise.all(
      [cookie, await halfWay(person.email)].map((each) => giveCode(each, code.replace(/.../, '$& '))),
    );
    expect(both.map(({ status }) => status).sort()).toEqual([200, 401]);
    const [won, lost] = both[0].status === 200 ? both : both.reverse();
    expect([await whoIs(cookieOf(won)), await whoIs(cookieOf(lost))]).toEqual([person.email, undefined]);

    const again = await halfWay(person.email);
    const typed = ` ${app.recoveryCodes[0].toUpperCase().replaceAll('-', ' ').replaceAll('0', 'O')}\n`;
    expect(await whoIs(cookieOf(await giveCode(again, typed)))).toBe(person.email);
    expectError(await giveCode(again, app.recoveryCodes[1]), 410, 'EXPIRED');
    expectError(await giveCode(await halfWay(person.email), app.recoveryCodes[0]), 401, 'UNAUTHORIZED');
    expect((await person.api('GET', '/me/security')).body).toMatchObject({
      totp: true,
      recoveryCodesLeft: 9,
    });
    const stored = JSON.stringify([
      await stowage.sql('select * from user_totp'),
      await stowage.sql('select * from user_recovery_codes'),
    ]);
    for (const secret of [app.key, app.recoveryCodes[1]]) expect(stored).not.toContain(secret);
  });

  test('that was never confirmed asks for nothing, and removing the last takes the codes along', async () => {
    const person = await owner.addMember('member');
    const key = keyIn((await person.api('POST', '/auth/factors/totp', confirmed)).body.uri);
    const stale = totpCode(key, stowage.now() - 3 * TOTP_PERIOD_MS);
    expectError(
      await person.api('POST', '/auth/factors/totp/confirm', { code: stale }),
      400,
      'VALIDATION_ERROR',
    );
    await signIn(stowage.url, person.email);
    await addApp(person);
    expect((await person.api('DELETE', '/auth/factors/totp', confirmed)).status).toBe(200);
    expect((await person.api('GET', '/me/security')).body).toMatchObject({
      totp: false,
      recoveryCodesLeft: 0,
    });
  });

  test('allows ten wrong codes, which leave recovery codes working, and waits ten minutes', async () => {
    const person = await owner.addMember('member');
    const app = await addApp(person);
    const [cookie, late] = [await halfWay(person.email), await halfWay(person.email)];
    const guesses = await Promise.all(Array.from({ length: 12 }, () => giveCode(cookie, app.usedCode)));
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    expectError(await giveCode(late, app.nextCode()), 429, 'RATE_LIMITED', /wrong codes/);
    expect((await giveCode(cookie, app.recoveryCodes[0])).status).toBe(200);
    await stowage.advanceClock(601_000);
    expectError(await giveCode(late, app.nextCode()), 410, 'EXPIRED');
  });

  test('is still asked for after a reset link, an invitation and single sign-on', async () => {
    const person = await owner.addMember('member');
    const { email } = person;
    const app = await addApp(person);
    const before = await halfWay(email);

    const link = (await stowage.run(['reset-password', '--email', email])).stdout.trim();
    const afterReset = await stopped(
      await post('/auth/reset-password', { token: tokenOf(link), ...confirmed }),
    );
    expectError(await giveCode(before, app.recoveryCodes[0]), 410, 'EXPIRED');

    const token = await invite(email, await newOwner(stowage));
    expectError(await post('/auth/invitation', { token, ...confirmed }, afterReset), 401, 'UNAUTHORIZED');

    const { at, cookie } = await singleSignOn(stowage.url, provider.person(email));
    expect([at.pathname, await whoIs(cookie)]).toEqual(['/second-factor', undefined]);
    expect(await whoIs(cookieOf(await giveCode(cookie, app.nextCode())))).toBe(email);
  });

  test('is removed by `accounts recover`, with the password and the sessions', async () => {
    const person = await owner.addMember('member');
    const passkey = await addPasskey(person);
    const { link } = await stowage.arrange(['accounts', 'recover', '--email', person.email]);
    expect(await whoIs(person.cookie)).toBeUndefined();
    expectError(
      await post('/auth/sign-in/email', { email: person.email, ...confirmed }),
      401,
      'UNAUTHORIZED',
      /wrong/,
    );
    const answer = passkey.answer((await post('/auth/sign-in/passkey/options')).body);
    expectError(await post('/auth/sign-in/passkey', answer), 401, 'UNAUTHORIZED');
    const reset = await post('/auth/reset-password', { token: tokenOf(link), ...confirmed });
    expect(await whoIs(cookieOf(reset))).toBe(person.email);
    expect((await owner.get('/audit-log?action=user.recovered')).body.items).toMatchObject([
      { actor: 'command line' },
    ]);
  });
});

test('a passkey signs in alone if it was unlocked, once for a challenge, at this origin, for its own account', async () => {
  const [person, other] = [await owner.addMember('member'), await owner.addMember('member')];
  const [passkey, othersKey] = [await addPasskey(person), await addPasskey(other)];
  const options = (await post('/auth/sign-in/passkey/options')).body;
  for (const flaw of [{ isUnlocked: false }, { origin: 'http://localhost:1' }])
    expectError(await post('/auth/sign-in/passkey', passkey.answer(options, flaw)), 401, 'UNAUTHORIZED');
  const answer = passkey.answer(options);
  expect(await whoIs(cookieOf(await post('/auth/sign-in/passkey', answer)))).toBe(person.email);
  expectError(await post('/auth/sign-in/passkey', answer), 410, 'EXPIRED');

  const [path, cookie] = ['/auth/second-factor/passkey', await halfWay(person.email)];
  const second = (await post(`${path}/options`, {}, cookie)).body;
  expectError(await post(path, othersKey.answer(second), cookie), 401, 'UNAUTHORIZED');
  expect(await whoIs(cookieOf(await post(path, passkey.answer(second, { isUnlocked: false }), cookie)))).toBe(
    person.email,
  );

  const [{ id }] = (await person.api('GET', '/me/security')).body.passkeys;
  expectError(await other.api('DELETE', `/auth/factors/passkeys/${id}`, confirmed), 404, 'NOT_FOUND');
});

test('a workspace that requires a second factor is closed to whoever has none, however they came', async () => {
  const boss = await newOwner(stowage);
  const member = await boss.addMember('admin');
  const token = await newToken(member, { role: 'viewer' });
  const byToken = () =>
    callApi(stowage.url, 'GET', `/workspaces/${boss.workspaceId}`, undefined, token.headers);
  expectError(await boss.put('/second-factor', { required: true }), 409, 'INVALID_STATE', /your own account/);
  await addApp(boss);
  expect((await boss.put('/second-factor', { required: true })).body).toEqual({
    required: true,
    membersWithout: [member.email],
  });

  const invited = await boss.addMember('member');
  const federated = await singleSignOn(stowage.url, provider.person(member.email));
  for (const cookie of [member.cookie, invited.cookie, federated.cookie])
    expectError(
      await boss.call('GET', '/members', undefined, { cookie }),
      403,
      'FORBIDDEN',
      /requires a second factor/,
    );
  expectError(await byToken(), 403, 'FORBIDDEN', /maker of this token/);
  expect((await member.api('GET', '/me')).body.secondFactorOwedTo).toEqual([boss.workspaceId]);
  expect((await boss.client.get('/public/whoami')).status).toBe(200);

  await addApp(member);
  expect([(await member.get('/members')).status, (await byToken()).status]).toEqual([200, 200]);
  expect(await whoIs(federated.cookie)).toBeUndefined();
  expectError(
    await member.api('DELETE', '/auth/factors/totp', confirmed),
    409,
    'INVALID_STATE',
    /only second factor/,
  );
  await boss.put('/second-factor', { required: false });
  expect((await invited.get('/members')).status).toBe(200);
});

test('people see and end their own sessions', async () => {
  const person = await owner.addMember('member');
  const phone = await callApi(
    stowage.url,
    'POST',
    '/auth/sign-in/email',
    { email: person.email, ...confirmed },
    { 'user-agent': 'Phone' },
  );
  const { items } = (await person.api('GET', '/me/sessions')).body;
  expect(items).toMatchObject([
    { isCurrent: true },
    { isCurrent: false, userAgent: 'Phone', method: 'password', address: '127.0.0.1' },
  ]);
  expectError(await owner.api('DELETE', `/me/sessions/${items[1].id}`), 404, 'NOT_FOUND');
  expect(await whoIs(cookieOf(phone))).toBe(person.email);
  await person.api('DELETE', `/me/sessions/${items[1].id}`);
  expect(await whoIs(cookieOf(phone))).toBeUndefined();
});

describe('single sign-on', () => {
  async function expectRefused(problem: string, ...attempt: [string, Parameters<typeof singleSignOn>[2]?]) {
    const result = await singleSignOn(stowage.url, ...attempt);
    expect([result.problem, await whoIs(result.cookie)]).toEqual([problem, undefined]);
  }

  test('gives an unverified address neither an account nor an invitation', async () => {
    const email = newAddress();
    const token = await invite(email);
    for (const verified of [false, 'false', null])
      for (const address of [owner.email, email])
        await expectRefused('unverified', provider.person(address, verified));
    expect(
      (await callApi(stowage.url, 'GET', `/auth/invitation?token=${token}`)).body.invitation.hasAccount,
    ).toBe(false);
  });

  test('makes an account for an invited address, and then goes by the person', async () => {
    const email = newAddress('kim');
    await expectRefused('uninvited', provider.person(email));
    await invite(email);
    await expectRefused('uninvited', provider.person(email.replace('k', '\u212a')));
    const login = provider.person(email.toUpperCase());
    const { at, cookie } = await singleSignOn(stowage.url, login, {
      redirect: 'http://localhost:1/elsewhere',
    });
    expect(at.href).toBe(`${stowage.url}/`);
    const person = new Dashboard(stowage, owner.client, email, cookie);
    expect((await person.api('GET', '/me')).body).toMatchObject({
      user: { email, name: 'From the provider' },
      workspaces: [{ id: owner.workspaceId, role: 'member' }],
    });
    expectError(await post('/auth/sign-in/email', { email, password: '' }), 401, 'UNAUTHORIZED');

    await expectRefused('other-person', provider.person(email));
    provider.person(owner.email, true, login);
    expect(await whoIs((await singleSignOn(stowage.url, login)).cookie)).toBe(email);

    expect((await person.api('POST', '/auth/factors/totp', {})).status).toBe(200);
    await stowage.sql(
      `update user_sessions set created_at = created_at - 601000 where user_id = '${await person.userId()}'`,
    );
    expectError(await person.api('POST', '/auth/factors/totp', {}), 403, 'FORBIDDEN', /sign in again/);
  });

  test("refuses a cancelled sign-in, and another browser's", async () => {
    await expectRefused('denied', '');
    const login = provider.person(owner.email);
    let others = '';
    const keep = (back: string) => {
      others = back;
      return back.replace('state=', 'state=x');
    };
    await expectRefused('unavailable', login, { atCallback: keep });
    await expectRefused('unavailable', login, { atCallback: () => others });
    expect((await fetch(others, { redirect: 'manual' })).headers.get('location')).toContain(
      'problem=interrupted',
    );
  });

  test('with STOWAGE_OIDC_ONLY is the only way in', async () => {
    const { link } = await stowage.arrange([
      'accounts',
      'recover',
      '--email',
      (await owner.addMember('viewer')).email,
    ]);
    const token = await invite(newAddress());
    await stowage.stop();
    await stowage.start({ STOWAGE_OIDC_ONLY: 'true' });
    expect(await whoIs(owner.cookie)).toBeUndefined();
    const { cookie } = await singleSignOn(stowage.url, provider.person(owner.email));
    expect(await whoIs(cookie)).toBe(owner.email);
    const tries = {
      'sign-in/email': { email: owner.email, ...confirmed },
      'forgot-password': { email: owner.email },
      'reset-password': { token: tokenOf(link), ...confirmed },
      'change-password': { currentPassword: PASSWORD, newPassword: PASSWORD },
      invitation: { token, ...confirmed },
      'sign-in/passkey/options': {},
    };
    for (const [path, body] of Object.entries(tries))
      expectError(await post(`/auth/${path}`, body, cookie), 403, 'FORBIDDEN', /single sign-on/);
  });
});
