import { beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { callApi, expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner, PASSWORD, tokenOf } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken, TokenHolder } from '../support/tokens.ts';
import { aTimestamp, aUuid, DAY, HOUR, UNKNOWN_ID } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
let colleague: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage, { name: 'Acme' });
  colleague = await owner.addMember('admin');
});

const idsOf = (reply: { body: { items: { id: string }[] } }) => reply.body.items.map(({ id }) => id);
const newProject = async (): Promise<string> =>
  (await owner.post('/projects', { name: 'Other' })).body.project.id;

describe('an access token', () => {
  test('is shown once, stored hashed, and works until it is revoked', async () => {
    const { status, body } = await owner.post('/tokens', { name: 'Nightly', role: 'viewer' });
    expect([status, body]).toEqual([
      201,
      {
        token: expect.stringMatching(/^stwt_\w{48,}$/),
        accessToken: {
          id: aUuid,
          workspaceId: owner.workspaceId,
          name: 'Nightly',
          prefix: body.token.slice(0, 11),
          role: 'viewer',
          effectiveRole: 'viewer',
          projectIds: null,
          effectiveProjectIds: null,
          createdBy: owner.email,
          status: 'active',
          createdAt: aTimestamp,
          lastUsedAt: null,
          expiresAt: null,
        },
      },
    ]);
    const script = new TokenHolder(owner, body.token, body.accessToken.id);
    expect((await script.get('/files')).status).toBe(200);
    await expect.poll(async () => (await owner.get('/tokens')).body.items[0].lastUsedAt).toEqual(aTimestamp);
    const kept = [
      await stowage.sql('select * from access_tokens'),
      (await owner.get('/tokens')).body,
      stowage.stderr,
    ];
    expect(JSON.stringify(kept)).not.toContain(body.token.slice(11, 40));

    expect((await owner.delete(`/tokens/${script.tokenId}`)).body).toEqual({ success: true });
    expectError(await script.get('/files'), 401, 'UNAUTHORIZED', /revoked/);
    expectError(await owner.delete(`/tokens/${script.tokenId}`), 404, 'NOT_FOUND');
  });

  test('is refused for bad input, with the field at fault', async () => {
    const attempt = (fields: object) => owner.post('/tokens', { name: 'A', role: 'viewer', ...fields });
    for (const [field, value] of [
      ['name', ' '],
      ['role', 'root'],
      ['projectIds', []],
      ['expiresAt', 'tomorrow'],
      ['expiresAt', '2020-01-01T00:00:00Z'],
    ] as const)
      expect((await attempt({ [field]: value })).body.details).toMatchObject([{ field }]);
    expectError(await attempt({ projectIds: [UNKNOWN_ID] }), 404, 'NOT_FOUND');
  });

  test('decides a request alone, even beside a cookie', async () => {
    const { headers } = await newToken(owner, { role: 'viewer' });
    expectError(
      await owner.call('POST', '/projects', { name: 'A' }, headers),
      403,
      'FORBIDDEN',
      /role viewer/,
    );
    expectError(
      await owner.call('GET', '/files', undefined, { authorization: 'Bearer stwt_0' }),
      401,
      'UNAUTHORIZED',
    );
  });

  test('is named in the audit log', async () => {
    const script = await newToken(owner, { name: 'Tidy Up' });
    await script.post('/folders', { projectId: owner.projectId, path: 'tidy' });
    const actor = 'token "Tidy Up"';
    expect((await owner.get(`/audit-log?${new URLSearchParams({ actor })}`)).body.items).toMatchObject([
      { action: 'folder.created', actor, actorId: script.tokenId },
    ]);
    expect((await owner.get('/audit-log?action=access_token.created')).body.items[0]).toMatchObject({
      actor: owner.email,
      targetId: script.tokenId,
    });
  });

  test("has at most its maker's present role, and ends for good with their membership", async () => {
    expectError(await colleague.post('/tokens', { name: 'A', role: 'owner' }), 403, 'FORBIDDEN', /is admin/);
    const script = await newToken(colleague, { role: 'admin' });
    const member = `/members/${await colleague.userId()}`;
    expect((await script.get('/api-keys')).status).toBe(200);

    await owner.patch(member, { role: 'viewer' });
    expectError(await script.get('/api-keys'), 403, 'FORBIDDEN', /role viewer/);
    expect((await script.get('/tokens')).body.items).toMatchObject([
      { role: 'admin', effectiveRole: 'viewer' },
    ]);
    await owner.patch(member, { role: 'admin' });
    expect((await script.get('/api-keys')).status).toBe(200);

    await owner.delete(member);
    expectError(await script.get('/files'), 401, 'UNAUTHORIZED');
    const { link } = (
      await owner.post('/invitations', { email: colleague.email, role: 'member', sendMail: false })
    ).body;
    await colleague.api('POST', '/auth/invitation', { token: tokenOf(link), password: PASSWORD });
    expect((await colleague.get('/files')).status).toBe(200);
    expectError(await script.get('/files'), 401, 'UNAUTHORIZED');
  });

  test('is listed and revoked by its maker, by itself and by admins, and by nobody else', async () => {
    const [owners, first, second] = [
      await newToken(owner),
      await newToken(colleague),
      await newToken(colleague),
    ];
    expect(idsOf(await colleague.get('/tokens'))).toEqual([first.tokenId, second.tokenId]);
    expect(idsOf(await first.get('/tokens'))).toEqual([first.tokenId]);
    expectError(await colleague.delete(`/tokens/${owners.tokenId}`), 404, 'NOT_FOUND');
    expectError(await first.delete(`/tokens/${second.tokenId}`), 404, 'NOT_FOUND');
    expect((await first.delete(`/tokens/${first.tokenId}`)).status).toBe(200);
    expect((await owner.delete(`/tokens/${second.tokenId}`)).status).toBe(200);
    expect(idsOf(await colleague.get('/tokens'))).toEqual([]);
  });

  test("with projectIds, gets no other project's file into a ZIP", async () => {
    const own = (await owner.client.upload('own.txt')).file.fileId;
    const other = (await owner.client.upload('other.txt', 'hello', { projectId: await newProject() })).file
      .fileId;
    const script = await newToken(owner, { projectIds: [owner.projectId] });
    const { bytes } = await send(
      (await script.post('/files/archive', { fileIds: [own, other] })).body.archive.url,
    );
    expect([bytes.includes('own.txt'), bytes.includes('other.txt')]).toEqual([true, false]);
  });

  test('stops at its expiry, and leaves the list 30 days later', async () => {
    const expiresAt = new Date(stowage.now() + HOUR).toISOString();
    const script = await newToken(owner, { expiresAt });
    const listed = async () =>
      (await owner.get('/tokens')).body.items.find(({ id }: { id: string }) => id === script.tokenId);
    expect((await script.get('/files')).status).toBe(200);
    await stowage.advanceClock(HOUR);
    expectError(await script.get('/files'), 401, 'UNAUTHORIZED', `expired at ${expiresAt}`);
    expect(await listed()).toMatchObject({ status: 'expired', expiresAt });
    await stowage.advanceClock(31 * DAY);
    await expect.poll(listed).toBeUndefined();
  });
});

test('`stowage tokens` creates, lists and revokes a token that belongs to no person', async () => {
  const made = await stowage.json([
    'tokens',
    'create',
    '--role',
    'member',
    '--project',
    owner.projectId,
    '--expires',
    '2099-01-31',
  ]);
  expect(made.accessToken).toMatchObject({
    role: 'member',
    projectIds: [owner.projectId],
    createdBy: null,
    expiresAt: '2099-01-31T00:00:00.000Z',
  });
  const script = new TokenHolder(owner, made.token, made.accessToken.id);
  expect(idsOf(await script.get('/projects'))).toEqual([owner.projectId]);
  expectError(
    await callApi(stowage.url, 'GET', '/public/whoami', undefined, script.headers),
    401,
    'UNAUTHORIZED',
    /only on workspace routes/,
  );

  // Outsiders are told of the workspace, and nothing of the token.
  const intake = await activeIntake(script);
  await script.post(`${intake.path}/share-link`, { emails: ['guest@example.com'] });
  expect((await smtp.mailTo('guest@example.com')).text).toContain('Acme asks you');

  const { stdout } = await stowage.run(['tokens', 'list', '--workspace', owner.workspaceId]);
  expect(stdout).toMatch(new RegExp(`${script.tokenId} +Untitled token .* member .* command line`));
  await stowage.arrange(['tokens', 'revoke', script.tokenId]);
  expectError(await script.get('/projects'), 401, 'UNAUTHORIZED');
});

describe('revoke-urls', () => {
  const revoke = async (projectId: string) =>
    expect((await owner.post(`/projects/${projectId}/revoke-urls`)).body).toEqual({ success: true });

  test("ends the project's expiring download URLs, each time, and no others", async () => {
    const { client } = owner;
    const projectId = await newProject();
    const { session, file } = await client.upload('a.png', png(400, 200), { projectId });
    const open = (await client.upload('public.png', png(400, 200), { projectId, isPublic: true })).file;
    const spared = [
      open.url,
      (await client.get(`/files/${open.fileId}/access?width=100&height=50`)).body.access.url,
      (await client.upload('elsewhere.txt')).file.url,
    ];
    const receiver = await startReceiver();
    await owner.post('/webhooks', { url: receiver.url, events: ['file.updated'], projectIds: [projectId] });
    const access = async (query = '') =>
      (await client.get(`/files/${file.fileId}/access?${query}`)).body.access.url;
    const zip = async (of: object) => (await owner.post('/files/archive', of)).body.archive.url;

    for (const name of ['b.png', 'c.png']) {
      await owner.patch(`/files/${file.fileId}`, { name });
      const urls: string[] = [
        await access(),
        await access('variant=thumb_64'),
        await access('width=100&format=webp'),
        (await client.get(`/files/${open.fileId}/access?width=100&signed=true`)).body.access.url,
        (await client.get(`/uploads/session/${session.id}`)).body.file.url,
        (await receiver.event('file.updated', { name })).data.url,
        await zip({ projectId }),
        await zip({ fileIds: [file.fileId] }),
      ];
      for (const url of urls) expect((await send(url)).status, url).toBe(200);
      await revoke(projectId);
      for (const url of urls) expectError(await send(url), 410, 'EXPIRED', /revoked/);
      for (const url of spared) expect((await send(url)).status).toBe(200);

      const edited = new URL(urls[0]);
      edited.searchParams.set('epoch', new URL(await access()).searchParams.get('epoch') ?? '');
      expectError(await send(edited.href), 403, 'FORBIDDEN');
    }
    expect((await owner.get('/audit-log?action=project.urls_revoked')).body.items[0].targetId).toBe(
      projectId,
    );
  });

  test('ends its upload URLs, and lets a file that has all arrived be completed', async () => {
    const { client } = owner;
    const projectId = await newProject();
    const [waiting, arrived] = [await client.session({ projectId }), await client.session({ projectId })];
    const elsewhere = await client.session();
    await client.put(arrived.uploadUrl);
    await revoke(projectId);

    expect([
      (await client.put(waiting.uploadUrl)).status,
      (await client.put(arrived.uploadUrl)).status,
    ]).toEqual([410, 410]);
    const resumed = await send(waiting.resumableUrl, {
      method: 'HEAD',
      headers: { 'tus-resumable': '1.0.0' },
    });
    expect(resumed.status).toBe(410);
    expect((await client.settled(waiting.uploadId)).session.failureReason).toMatch(/^expired: .*revoked/);
    await client.complete(arrived.uploadId);
    expect((await client.settled(arrived.uploadId)).session.status).toBe('COMPLETED');
    for (const { uploadUrl } of [elsewhere, await client.session({ projectId })])
      expect((await client.put(uploadUrl)).status).toBe(200);
  });
});
