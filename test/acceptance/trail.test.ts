import { beforeAll, expect, test } from 'vitest';
import { Client, expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';
import { DAY, HOUR } from '../support/values.ts';

const stowage = useStowage({ movableClock: true, env: { STOWAGE_LOG_LEVEL: 'info' } });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  // Uses are counted by the hour, so no test may straddle one.
  await stowage.advanceClock(HOUR - (stowage.now() % HOUR));
});

async function newKey(fields: object = {}) {
  const permissions = ['files.read', 'files.write', 'files.delete'];
  const { apiKey, key } = (await owner.post('/api-keys', { name: 'Shop', permissions, ...fields })).body;
  return { ...apiKey, client: new Client(stowage.url, { ...owner.client, apiKey: key }) };
}

const items = async (path: string) => (await owner.get(path)).body.items;
const counts = async (path: string) =>
  Object.fromEntries((await items(path)).map(({ action, times }) => [action, times]));

test('what a leaked key did can be told, also once it is revoked and the files are gone', async () => {
  const [leaked, namesake] = [await newKey(), await newKey()];
  const [read, deleted] = [
    (await owner.client.upload('payslip.txt')).file,
    (await owner.client.upload()).file,
  ];
  for (const { fileId } of [read, read, deleted]) {
    await leaked.client.get(`/files/${fileId}/access`);
    // Reading saves, so that each later link has to be added to a stored row.
    await owner.get('/audit-log');
  }
  await namesake.client.get(`/files/${read.fileId}/access`);
  await leaked.client.get(`/files/${read.fileId}`);
  await leaked.client.delete(`/files/${deleted.fileId}`);
  const planted = (await leaked.client.direct([['planted.txt', 'hello']])).body;
  await owner.delete(`/api-keys/${leaked.id}`);

  const by = { actor: 'key "Shop"', actorId: leaked.id, address: expect.any(String) };
  expect(await items(`/audit-log?actorId=${leaked.id}`)).toMatchObject([
    { ...by, action: 'file.deleted', targetId: deleted.fileId },
    {
      ...by,
      action: 'file.accessed',
      targetId: null,
      summary: 'Took a download link, 3 times within the hour',
    },
  ]);
  expect(await items(`/audit-log?actorId=${namesake.id}`)).toMatchObject([{ targetId: read.fileId }]);
  expect(await items(`/audit-log?${new URLSearchParams({ actor: by.actor })}`)).toHaveLength(3);
  const used = await items(`/audit-log/files?actorId=${leaked.id}`);
  expect(used.map(({ fileId, action, times }) => [fileId, action, times]).sort()).toEqual(
    [
      [read.fileId, 'file.accessed', 2],
      [read.fileId, 'file.read', 1],
      [deleted.fileId, 'file.accessed', 1],
      [deleted.fileId, 'file.deleted', 1],
      [planted.fileId, 'file.upload_started', 1],
    ].sort(),
  );
  const csv = (await owner.get(`/audit-log/files/export?actorId=${leaked.id}`)).bytes.toString();
  expect(csv.trim().split('\n')).toHaveLength(6);
  expect(csv).not.toContain('payslip');
  expect((await (await newOwner(stowage)).get(`/audit-log/files?actorId=${leaked.id}`)).body.items).toEqual(
    [],
  );
  expect(stowage.logs()).toContainEqual(
    expect.objectContaining({ method: 'DELETE', apiKeyId: leaked.id, fileId: deleted.fileId }),
  );
});

test("a token's links and bulk deletions name each file", async () => {
  const token = await newToken(owner);
  const fileIds = [(await owner.client.upload()).file.fileId, (await owner.client.upload()).file.fileId];
  await token.get(`/files/${fileIds[0]}/access`);
  await token.post('/files/bulk-delete', { fileIds });
  expect(await items(`/audit-log?actorId=${token.tokenId}`)).toMatchObject([
    { action: 'file.deleted' },
    { action: 'file.accessed' },
  ]);
  expect(await items(`/audit-log/files?actorId=${token.tokenId}`)).toHaveLength(3);
  expect(stowage.logs()).toContainEqual(
    expect.objectContaining({ tokenId: token.tokenId, fileId: fileIds[0] }),
  );
});

test('a key stops working when it expires', async () => {
  const after = (ms: number) => new Date(stowage.now() + ms).toISOString();
  const past = { name: 'Late', permissions: ['files.read'], expiresAt: after(-1000) };
  expectError(await owner.post('/api-keys', past), 400, 'VALIDATION_ERROR');
  const expiresAt = after(HOUR);
  const key = await newKey({ expiresAt });
  const typed = await stowage.arrange([
    'keys',
    'create',
    '--workspace',
    owner.workspaceId,
    '--expires',
    '2999-01-31',
  ]);
  expect([key.expiresAt, typed.apiKey.expiresAt]).toEqual([expiresAt, '2999-01-31T00:00:00.000Z']);
  expect((await key.client.get('/public/whoami')).status).toBe(200);
  await stowage.advanceClock(HOUR);
  expectError(await key.client.get('/public/whoami'), 401, 'UNAUTHORIZED', /expired/);
});

test("a file's history counts its downloads, loses none at shutdown, and is kept for 90 days", async () => {
  const { fileId, url } = (await owner.client.upload()).file;
  const { publicUrl } = (await owner.patch(`/files/${fileId}`, { isPublic: true })).body.file;
  const etag = (await send(url, { method: 'HEAD' })).headers.get('etag') as string;
  expect((await send(url, { headers: { 'if-none-match': etag } })).status).toBe(304);
  await send((await owner.post('/files/archive', { fileIds: [fileId] })).body.archive.url);
  await send(publicUrl);
  await Promise.all(Array.from({ length: 20 }, () => send(url)));
  await stowage.stop();
  await stowage.start();
  expect(await counts(`/files/${fileId}/history`)).toMatchObject({
    'file.upload_started': 1,
    'file.published': 1,
    'file.served': 20,
    'file.served_publicly': 1,
    'file.served_in_zip': 1,
  });

  const stored = (condition: string) =>
    stowage.sql(`select 1 from file_events where file_id = '${fileId}' and ${condition}`);
  await send(url);
  await stowage.advanceClock(5000);
  await expect.poll(() => stored('times = 21')).toHaveLength(1);
  await stowage.advanceClock(91 * DAY);
  await expect.poll(() => stored('times > 0')).toEqual([]);
});
