import { describe, expect, test } from 'vitest';
import { callApi, expectError } from '../support/client.ts';
import { cookieOf, Dashboard, newAddress, PASSWORD, setupLinkOf, tokenOf } from '../support/dashboard.ts';
import { isScaled } from '../support/stack.ts';
import { type Stowage, startStowage, useStowage } from '../support/stowage.ts';

function setUp(stowage: Stowage, fields = {}) {
  const body = { token: tokenOf(setupLinkOf(stowage)), email: newAddress(), password: PASSWORD, ...fields };
  return callApi(stowage.url, 'POST', '/auth/setup', body);
}

test('in local mode the link takes over the first workspace, once', async () => {
  const stowage = await startStowage();
  const link = setupLinkOf(stowage);
  expectError(await setUp(stowage, { token: 'guess' }), 401, 'UNAUTHORIZED', /set-up link/);
  expect((await callApi(stowage.url, 'GET', '/auth/status')).body).toEqual({ hasAccounts: false });

  const replies = await Promise.all([1, 2, 3, 4].map(() => setUp(stowage, { workspaceName: 'Studio' })));
  const [won, ...lost] = replies.sort((a, b) => a.status - b.status);
  for (const reply of lost) expectError(reply, 410, 'EXPIRED', /set up already/);
  expect((await callApi(stowage.url, 'GET', '/me', undefined, { cookie: cookieOf(won) })).body).toMatchObject(
    {
      user: { isAdministrator: true },
      workspaces: [{ id: stowage.first.workspaceId, name: 'Studio', role: 'owner' }],
    },
  );
  expect(stowage.stderr).not.toContain(tokenOf(link));

  await stowage.stop();
  await stowage.start();
  expect(setupLinkOf(stowage)).toBeUndefined();
  expect((await callApi(stowage.url, 'GET', '/me', undefined, { cookie: cookieOf(won) })).status).toBe(200);
});

describe('behind HTTPS, without mail', () => {
  const stowage = useStowage({ env: { STOWAGE_PUBLIC_URL: 'https://files.example.com' } });
  let owner: Dashboard;

  test('the link makes a new workspace, from any process, and the cookies are Secure', async () => {
    const unowned = await stowage.workspace();
    const other = isScaled ? await startStowage({ env: stowage.env }) : stowage;
    expect(setupLinkOf(other)).toBe(setupLinkOf(stowage));
    expect(setupLinkOf(other)).toMatch(/^https:\/\/files\.example\.com\/setup/);
    const reply = await setUp(other);
    expect(reply.status).toBe(201);
    expect(reply.body.workspaceId).not.toBe(unowned.workspaceId);
    for (const cookie of reply.headers.getSetCookie()) expect(cookie).toContain('; Secure');

    unowned.workspaceId = reply.body.workspaceId;
    owner = new Dashboard(stowage, unowned, reply.body.user.email, cookieOf(reply));
    expect((await owner.get('/projects')).body.items).toMatchObject([{ name: 'Default' }]);
  });

  test('what needs mail names the setting, and an invitation still gives its link', async () => {
    expectError(
      await owner.api('POST', '/auth/forgot-password', { email: owner.email }),
      409,
      'INVALID_STATE',
      /STOWAGE_SMTP_URL/,
    );
    expect((await owner.post('/invitations', { email: newAddress(), role: 'viewer' })).body).toMatchObject({
      link: expect.stringContaining('https://files.example.com/invitation?token='),
      mail: { status: 'failed', error: expect.stringContaining('STOWAGE_SMTP_URL') },
    });
  });

  test('an operator gives an owner to a workspace that has none', async () => {
    const { workspaceId } = await stowage.workspace();
    const { link } = await stowage.json([
      'accounts',
      'invite',
      '--workspace',
      workspaceId,
      '--email',
      owner.email,
      '--role',
      'owner',
    ]);
    expect((await owner.api('POST', '/auth/invitation', { token: tokenOf(link) })).body).toEqual({
      workspaceId,
    });
    expect((await stowage.json(['accounts', 'list'])).items).toMatchObject([
      { email: owner.email, isAdministrator: true },
    ]);
  });
});

test('with passwords off, the link makes an account that has none, and signs nobody in', async () => {
  const oidc = { ISSUER: 'http://127.0.0.1:1', CLIENT_ID: 'id', CLIENT_SECRET: 'secret', ONLY: 'true' };
  const env = Object.fromEntries(
    Object.entries(oidc).map(([name, value]) => [`STOWAGE_OIDC_${name}`, value]),
  );
  const stowage = await startStowage({ env });
  const body = { token: tokenOf(setupLinkOf(stowage)), email: 'owner@example.com' };
  const made = await callApi(stowage.url, 'POST', '/auth/setup', body);
  expect([made.status, cookieOf(made)]).toEqual([201, '']);
  expect(await stowage.sql('select password_hash from user_credentials')).toEqual([{ password_hash: null }]);
});
