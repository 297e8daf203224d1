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

const DAY = 86_400_000;

const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
let admin: Dashboard;
let outsider: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage, { name: '<b>R&D</b>' });
  admin = await owner.addMember('admin');
  outsider = await newOwner(stowage, { plan: 'free' });
});

async function invite(by: Dashboard, role: string, email = newAddress(role)) {
  const { status, body } = await by.post('/invitations', { email, role, sendMail: false });
  expect(status, body.message).toBe(201);
  return { email, id: body.invitation.id, token: tokenOf(body.link) };
}

const preview = (token: string) => callApi(stowage.url, 'GET', `/auth/invitation?token=${token}`);
const accept = (token: string, password = PASSWORD) =>
  callApi(stowage.url, 'POST', '/auth/invitation', { token, password });

describe('invitations', () => {
  test('a mailed link makes one account with the role, however often it is used', async () => {
    const email = newAddress('viewer');
    const { body } = await admin.post('/invitations', { email: email.toUpperCase(), role: 'viewer' });
    expect(body).toMatchObject({ invitation: { email, status: 'pending' }, mail: { status: 'sent' } });
    const mail = await smtp.mailTo(email);
    expect(mail).toMatchObject({ links: [body.link], subject: 'Join <b>R&D</b> on Stowage' });
    expect(mail.html).not.toContain('<b>');
    const token = tokenOf(body.link);
    expect((await preview(token)).body.invitation).toEqual({
      email,
      role: 'viewer',
      isLimited: false,
      workspaceName: '<b>R&D</b>',
      hasAccount: false,
    });
    expectError(
      await callApi(stowage.url, 'POST', '/auth/invitation', { token }),
      400,
      'VALIDATION_ERROR',
      /password/,
    );

    const [won, ...lost] = (await Promise.all([1, 2, 3].map(() => accept(token)))).sort(
      (a, b) => a.status - b.status,
    );
    for (const reply of lost) expectError(reply, 404, 'NOT_FOUND', /has been used/);
    expect(
      (await callApi(stowage.url, 'GET', '/me', undefined, { cookie: cookieOf(won) })).body,
    ).toMatchObject({
      user: { email, isAdministrator: false },
      workspaces: [{ id: owner.workspaceId, role: 'viewer' }],
    });
    expectError(
      await owner.post('/invitations', { email, role: 'admin' }),
      409,
      'INVALID_STATE',
      /already a member/,
    );
  });

  test('the link does not open an account that exists', async () => {
    const { token } = await invite(admin, 'member', outsider.email);
    expectError(await accept(token, 'chosen by the inviter'), 401, 'UNAUTHORIZED', /Sign in to that account/);
    expectError(await admin.api('POST', '/auth/invitation', { token }), 403, 'FORBIDDEN');
    expect((await outsider.api('POST', '/auth/invitation', { token })).body).toEqual({
      workspaceId: owner.workspaceId,
    });
    expect((await outsider.api('DELETE', `/me/workspaces/${owner.workspaceId}`)).status).toBe(200);
    expectError(await outsider.api('GET', `/workspaces/${owner.workspaceId}`), 404, 'NOT_FOUND');
  });

  test('a refused mail is reported, and the link works all the same', async () => {
    const email = newAddress();
    smtp.refused.add(email);
    const { body } = await owner.post('/invitations', { email, role: 'member' });
    expect(body.mail).toEqual({
      status: 'failed',
      error: "The mail server refused the recipient's address (550).",
    });
    expect((await preview(tokenOf(body.link))).status).toBe(200);
  });

  test('one that is replaced or revoked stops working', async () => {
    const first = await invite(admin, 'member');
    const second = await invite(admin, 'viewer', first.email);
    expect([(await preview(first.token)).status, (await preview(second.token)).status]).toEqual([404, 200]);
    expect((await admin.delete(`/invitations/${second.id}`)).body).toEqual({ success: true });
    expectError(await accept(second.token), 404, 'NOT_FOUND');
  });

  test('those of somebody who loses their role go with it', async () => {
    const leaving = await owner.addMember('owner');
    const [asOwner, asViewer] = [await invite(leaving, 'owner'), await invite(leaving, 'viewer')];
    const path = `/members/${await leaving.userId()}`;
    await owner.patch(path, { role: 'admin' });
    expect([(await preview(asOwner.token)).status, (await preview(asViewer.token)).status]).toEqual([
      404, 200,
    ]);
    await owner.delete(path);
    expect((await preview(asViewer.token)).status).toBe(404);
  });

  test('one expires after a week, and is forgotten a month later', async () => {
    const { id, token } = await invite(owner, 'member');
    const listed = async () =>
      (await owner.get('/invitations')).body.items.find((item: { id: string }) => item.id === id);
    await stowage.advanceClock(7 * DAY);
    expectError(await accept(token), 410, 'EXPIRED');
    expect(await listed()).toMatchObject({ status: 'expired' });
    await stowage.advanceClock(31 * DAY);
    await expect.poll(listed).toBeUndefined();
  });
});

describe('roles', () => {
  test('a change or a removal holds from the next request', async () => {
    const member = await owner.addMember('viewer');
    const path = `/members/${await member.userId()}`;
    expectError(
      await member.get('/invitations'),
      403,
      'FORBIDDEN',
      /is viewer, and this needs the role admin or owner\./,
    );
    expect((await admin.patch(path, { role: 'admin' })).body.member).toMatchObject({
      email: member.email,
      role: 'admin',
    });
    expect((await member.get('/invitations')).status).toBe(200);
    await admin.delete(path);
    expectError(await member.get('/members'), 404, 'NOT_FOUND');
  });

  test('an admin cannot touch owners', async () => {
    const pending = await invite(owner, 'owner');
    for (const reply of [
      await admin.patch(`/members/${await owner.userId()}`, { role: 'viewer' }),
      await admin.delete(`/members/${await owner.userId()}`),
      await admin.patch(`/members/${await admin.userId()}`, { role: 'owner' }),
      await admin.post('/invitations', { email: newAddress(), role: 'owner' }),
      await admin.post('/invitations', { email: pending.email, role: 'viewer' }),
      await admin.delete(`/invitations/${pending.id}`),
    ]) {
      expectError(reply, 403, 'FORBIDDEN', /Only an owner/);
    }
    expect((await preview(pending.token)).status).toBe(200);
  });

  test('the last owner cannot step down, be removed or leave', async () => {
    const path = `/members/${await owner.userId()}`;
    for (const reply of [
      await owner.patch(path, { role: 'admin' }),
      await owner.delete(path),
      await owner.api('DELETE', `/me/workspaces/${owner.workspaceId}`),
    ]) {
      expectError(reply, 409, 'INVALID_STATE', /only owner/);
    }
  });

  test('owners who step down, or demote each other, at the same moment leave one', async () => {
    const owners = [outsider, await outsider.addMember('owner')];
    const ids = await Promise.all(owners.map((each) => each.userId()));
    for (let round = 0; round < 10; round++) {
      const replies = await Promise.all(
        owners.map((each, at) => each.patch(`/members/${ids[(at + round) % 2]}`, { role: 'admin' })),
      );
      expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
      const left = (await outsider.get('/members')).body.items.filter(
        ({ role }: { role: string }) => role === 'owner',
      );
      expect(left).toHaveLength(1);
      const at = ids.indexOf(left[0].id);
      await owners[at].patch(`/members/${ids[1 - at]}`, { role: 'owner' });
    }
  });

  test('members come a page at a time', async () => {
    const all = (await owner.get('/members')).body.items;
    const first = (await owner.get('/members?limit=2')).body;
    const rest = (await owner.get(`/members?cursor=${first.nextCursor}`)).body;
    expect([...first.items, ...rest.items]).toEqual(all);
    expect([first.items.length, rest.nextCursor]).toEqual([2, null]);
  });
});

describe('workspaces', () => {
  test('only an administrator makes one, since each has limits of its own', async () => {
    expectError(
      await outsider.api('POST', '/workspaces', { name: 'More quota' }),
      403,
      'FORBIDDEN',
      /administrator/,
    );
    expectError(await callApi(stowage.url, 'POST', '/workspaces', {}), 401, 'UNAUTHORIZED');
    const { status, body } = await owner.api('POST', '/workspaces', { name: 'Clients', plan: 'starter' });
    expect([status, body.workspace.plan]).toEqual([201, 'starter']);
    expect((await owner.api('GET', `/workspaces/${body.workspace.id}/projects`)).body.items).toHaveLength(1);

    await stowage.json(['accounts', 'administrator', '--email', admin.email]);
    expect((await admin.api('POST', '/workspaces', { name: 'Allowed' })).status).toBe(201);
    expectError(await admin.api('GET', `/workspaces/${outsider.workspaceId}`), 404, 'NOT_FOUND');
    await stowage.json(['accounts', 'administrator', '--email', admin.email, '--remove']);
    expect((await admin.api('POST', '/workspaces', { name: 'Refused' })).status).toBe(403);
  });

  test('an owner renames it, and cannot change its plan that way', async () => {
    const { body } = await outsider.patch('', { name: ' Renamed ', plan: 'unlimited' });
    expect(body.workspace).toMatchObject({ name: 'Renamed', plan: 'free' });
    expect((await outsider.get('')).body).toEqual(body);
    expectError(await outsider.patch('', { name: ' ' }), 400, 'VALIDATION_ERROR');
  });
});

test.each([
  ['Anna@Bücher.example', 'anna@xn--bcher-kva.example'],
  ['ivan@пример.рф', 'ivan@xn--e1afmkfd.xn--p1ai'],
])('%s is invited, and signs in with either spelling of the domain', async (typed, stored) => {
  const member = await (await newOwner(stowage)).addMember('member', typed);
  expect((await member.api('GET', '/me')).body.user.email).toBe(stored);
  for (const email of [typed, stored]) await signIn(stowage.url, email);
});
