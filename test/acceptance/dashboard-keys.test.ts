import { beforeAll, expect, test } from 'vitest';
import { auditTrail } from '../support/audit-trail.ts';
import { Client, expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

async function newKey(fields = {}) {
  const reply = await owner.post('/api-keys', {
    name: 'Server',
    permissions: ['files.read', 'files.write'],
    ...fields,
  });
  expect(reply.status).toBe(201);
  return { ...reply.body, client: new Client(stowage.url, { ...owner.client, apiKey: reply.body.key }) };
}

async function listed(id: string, query = '') {
  return (await owner.get(`/api-keys${query}`)).body.items.find((key) => key.id === id);
}

test('the secret is given once, and is in no list, table or log', async () => {
  const { apiKey, key } = await newKey();
  expect(key).toMatch(/^stw_\w{32,}$/);
  expect(apiKey).toMatchObject({
    name: 'Server',
    prefix: key.slice(0, 10),
    allProjects: true,
    lastUsedAt: null,
  });
  expect(await listed(apiKey.id)).toEqual(apiKey);
  const kept = [await stowage.sql('select * from api_keys'), await auditTrail(owner, ''), stowage.stderr];
  expect(JSON.stringify(kept)).not.toContain(key.slice(10));
});

test('a key has only the permissions and projects that it was given', async () => {
  const { project } = (await owner.post('/projects', { name: 'Other' })).body;
  const { apiKey, client } = await newKey({ projectIds: [project.id] });
  expect(apiKey).toMatchObject({ allProjects: false, projectIds: [project.id] });
  expectError(await client.createSession(), 403, 'FORBIDDEN');
  const { file } = await client.upload('a.txt', 'hello', { projectId: project.id });
  expectError(await client.delete(`/files/${file.fileId}`), 403, 'FORBIDDEN', 'files.delete');

  await owner.delete(`/projects/${project.id}`);
  expect((await client.get('/public/whoami')).body).toMatchObject({ allProjects: false, projects: [] });
});

test.each([
  [{ name: '' }, 'name'],
  [{ permissions: [] }, 'permissions'],
  [{ permissions: ['files.admin'] }, 'permissions.0'],
  [{ projectIds: [] }, 'projectIds'],
  [{ projectIds: ['nope'] }, 'projectIds.0'],
])('%j is refused, naming %s', async (fields, field) => {
  const reply = await owner.post('/api-keys', { name: 'Server', permissions: ['files.read'], ...fields });
  expectError(reply, 400, 'VALIDATION_ERROR');
  expect(reply.body.details[0].field).toBe(field);
});

test("another workspace's project is refused as an unknown one is", async () => {
  const { projectId } = stowage.first;
  const reply = await owner.post('/api-keys', {
    name: 'Server',
    permissions: ['files.read'],
    projectIds: [projectId],
  });
  expectError(reply, 404, 'NOT_FOUND', 'No such project');
});

test('the list shows when a key was last used', async () => {
  const { apiKey, client } = await newKey();
  await client.get('/public/whoami');
  await expect.poll(async () => (await listed(apiKey.id)).lastUsedAt).not.toBeNull();
});

test('a revoked key stops at once, keeps its files and moves to the revoked list', async () => {
  const { apiKey, client } = await newKey({ name: 'Leaked' });
  const { file } = await client.upload();
  expect((await owner.delete(`/api-keys/${apiKey.id}`)).body).toEqual({ success: true });

  expectError(await client.get('/public/whoami'), 401, 'UNAUTHORIZED');
  expect((await owner.client.get(`/files/${file.fileId}`)).status).toBe(200);
  expect(await listed(apiKey.id)).toBeUndefined();
  expect(await listed(apiKey.id, '?status=revoked')).toMatchObject({ revokedAt: expect.any(String) });
  expectError(await owner.delete(`/api-keys/${apiKey.id}`), 404, 'NOT_FOUND');
  expect((await auditTrail(owner, 'api_key.')).filter(({ target }) => target === apiKey.id)).toMatchObject([
    { action: 'api_key.created', actor: owner.email },
    { action: 'api_key.revoked', actor: owner.email },
  ]);
});
