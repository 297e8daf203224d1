import { beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { callApi, send } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner, PASSWORD, signIn, tokenOf } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { tablesHolding } from '../support/leftovers.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import { furnish } from '../support/workspace-routes.ts';

const HOUR = 3_600_000;
const smtp = useSmtp();
const receiver = useReceiver();
const stowage = useStowage({ env: () => smtp.env, movableClock: true });
let administrator: Dashboard;
beforeAll(async () => {
  administrator = await newOwner(stowage, { name: 'Studio' });
});

const signInStatus = async (email: string) =>
  (await callApi(stowage.url, 'POST', '/auth/sign-in/email', { email, password: PASSWORD })).status;

describe('changing an address', () => {
  const ask = (who: Dashboard, email: string, password = PASSWORD) =>
    who.api('POST', '/auth/change-email', { email, password });
  const confirm = (who: Dashboard, token: string) => who.api('POST', '/auth/confirm-email', { token });
  async function linkFor(who: Dashboard, email = newAddress()) {
    expect((await ask(who, email)).status).toBe(202);
    return tokenOf(smtp.mailsTo(email).at(-1)?.links[0] as string);
  }

  test('takes the password and the link in the same account, tells the old address, and ends what that had', async () => {
    const member = await administrator.addMember('member');
    const [email, otherBrowser] = [newAddress(), await signIn(stowage.url, member.email)];
    await member.api('POST', '/auth/forgot-password', { email: member.email });
    const reset = tokenOf((await smtp.mailTo(member.email)).links[0]);
    expect((await ask(member, email, 'not the password')).status).toBe(401);
    expect((await ask(member, member.email.toUpperCase())).status).toBe(400);

    const token = await linkFor(member, email);
    const notice = await smtp.mailTo(member.email, 2);
    expect([notice.text.includes(email), notice.text.includes(token)]).toEqual([true, false]);
    expect((await member.api('GET', '/me')).body.user.email).toBe(member.email);
    expect((await callApi(stowage.url, 'POST', '/auth/confirm-email', { token })).status).toBe(401);
    expect((await confirm(administrator, token)).status).toBe(404);

    expect((await confirm(member, token)).body.user.email).toBe(email);
    expect((await confirm(member, token)).status).toBe(404);
    expect((await smtp.mailTo(member.email, 3)).subject).toContain('has changed');
    expect([await signInStatus(member.email), await signInStatus(email)]).toEqual([401, 200]);
    expect((await member.api('GET', '/me', undefined, { cookie: otherBrowser })).status).toBe(401);
    expect((await member.api('GET', `/auth/reset-password?token=${reset}`)).status).toBe(401);
    expect((await administrator.get('/audit-log?action=user.email_changed')).body.items).toHaveLength(1);
  });

  test('a link is replaced, cancelled and expires, and takes no address that is in use', async () => {
    const member = await administrator.addMember('member');
    // The old mailbox is gone, which must not stop the move.
    smtp.refused.add(member.email);
    const [replaced, taken] = [await linkFor(member), await linkFor(member, administrator.email)];
    expect([(await confirm(member, replaced)).status, (await confirm(member, taken)).status]).toEqual([
      404, 409,
    ]);

    const cancelled = await linkFor(member);
    await member.api('POST', '/auth/change-password', { currentPassword: PASSWORD, newPassword: PASSWORD });
    expect((await confirm(member, cancelled)).status).toBe(404);

    smtp.refused.add('nobody@example.com');
    expect((await ask(member, 'nobody@example.com')).body.message).toContain('could not be mailed');
    const expired = await linkFor(member);
    expect((await ask(member, newAddress())).status).toBe(429);
    await stowage.advanceClock(24 * HOUR);
    expect((await confirm(member, expired)).status).toBe(404);
  });
});

describe('deleting an account', () => {
  const remove = (who: Dashboard, password = PASSWORD) =>
    who.api('POST', '/auth/delete-account', { password });

  test('waits for another owner and administrator, and leaves the person only in the audit log', async () => {
    expect((await remove(administrator)).body.message).toContain('only owner of "Studio"');
    const other = await administrator.addMember('owner');
    expect((await remove(administrator)).body.message).toContain('only administrator');

    const [userId, token, wanted] = [await other.userId(), await newToken(other), newAddress()];
    await other.api('POST', '/auth/change-email', { email: wanted, password: PASSWORD });
    expect((await other.api('POST', '/auth/factors/totp', { password: PASSWORD })).status).toBe(200);
    await other.post('/invitations', { email: newAddress(), role: 'viewer', sendMail: false });
    expect((await remove(other, 'not the password')).status).toBe(401);
    expect((await remove(other)).status).toBe(200);

    expect([
      (await other.get('')).status,
      (await token.get('')).status,
      await signInStatus(other.email),
    ]).toEqual([401, 401, 401]);
    // The limit on changes of address counts by the account's id, for an hour.
    expect(await tablesHolding(stowage, [userId])).toEqual(['audit_entries', 'rate_hits']);
    expect(await tablesHolding(stowage, [other.email, wanted])).toEqual(['audit_entries']);
    await administrator.addMember('viewer', other.email);
  });

  test('of two owners who do it at once, one stays', async () => {
    const first = await newOwner(stowage);
    const owners = [first, await first.addMember('owner')];
    const replies = await Promise.all(owners.map((owner) => remove(owner)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  });
});

test('a deleted workspace vanishes at once, and is purged after a kill, to the last row and blob', async () => {
  const kept = (await administrator.client.upload('kept.txt', 'hello')).file;
  const keptBlobs = (await stowage.blobs()).sort();
  const name = 'Doomed Ltd';
  const owner = await newOwner(stowage, { name });
  const { client, workspaceId, projectId } = owner;
  const ids = await furnish(owner, receiver.url);
  const token = await newToken(owner);
  const form = await activeIntake(owner, { name: 'Doomed form' });
  const shown = (
    await client.upload('Doomed/picture.png', png(64, 64), { isPublic: true, metadata: { of: 'Doomed' } })
  ).file;
  const thumbnail = (await client.get(`/files/${shown.fileId}/access?variant=thumb_64`)).body.access.url;
  const archive = (await owner.post('/files/archive', { fileIds: [shown.fileId] })).body.archive.url;
  const open = await client.session();
  const reads = [shown.url, thumbnail, archive, `${stowage.url}/api/v1/intake/${form.data.slug}`];
  const statuses = () => Promise.all(reads.map(async (url) => (await send(url)).status));
  expect(await statuses()).toEqual([200, 200, 200, 200]);

  // With no worker, nothing is purged before the kill.
  await stowage.stop();
  stowage.options.args = ['--role', 'api,edge'];
  await stowage.start();
  await owner.post('/erasures', { projectId, folderPath: 'Doomed/none' });
  expect((await owner.delete('', { name: 'Another', password: PASSWORD })).status).toBe(409);
  expect((await owner.delete('', { name })).status).toBe(400);
  expect((await owner.delete('', { name, password: 'not the password' })).status).toBe(401);
  expect((await owner.delete('', { name, password: PASSWORD })).status).toBe(200);

  expect(await statuses()).toEqual([404, 404, 404, 404]);
  // An upload URL lasts until the purge, which must take what it brought.
  expect((await client.put(open.uploadUrl)).status).toBe(200);
  expect([
    (await owner.get('')).status,
    (await token.get('')).status,
    (await client.get(`/files/${shown.fileId}`)).status,
  ]).toEqual([404, 401, 401]);
  expect((await owner.api('GET', '/me')).body.workspaces).toEqual([]);
  expect(JSON.stringify((await administrator.api('GET', '/admin/workspaces')).body)).not.toContain(
    workspaceId,
  );

  await stowage.kill();
  receiver.requests.length = 0;
  stowage.options.args = [];
  await stowage.start();
  const patient = { timeout: 45_000, interval: 500 };
  await expect.poll(async () => (await stowage.blobs()).sort(), patient).toEqual(keptBlobs);
  const words = ['Doomed', 'Furnished', 'picture.png', 'other.example.com', receiver.url];
  await expect.poll(() => tablesHolding(stowage, words), patient).toEqual([]);

  expect([404, 410]).toContain((await client.put(open.uploadUrl)).status);

  // As a request that was under way might.
  await stowage.sql(
    `insert into storage_totals (workspace_id, project_id, files, bytes) values ('${workspaceId}', 'late', 1, 1)`,
  );
  await stowage.advanceClock(25 * HOUR);
  const { userId: _keepsTheirAccount, ...things } = ids;
  const everyId = [workspaceId, projectId, shown.fileId, form.data.id, ...Object.values(things)];
  await expect.poll(() => tablesHolding(stowage, everyId), patient).toEqual([]);

  expect(receiver.requests).toEqual([]);
  expect((await administrator.client.get(`/files/${kept.fileId}`)).status).toBe(200);
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
});
