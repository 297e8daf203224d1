import { beforeAll, expect, test } from 'vitest';
import { auditTrail } from '../support/audit-trail.ts';
import { Client, expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

const DAY = 86_400_000;
const APP = 'https://app.example.com';

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

async function newProject(fields = {}) {
  const { project } = (await owner.post('/projects', { name: 'Photos', ...fields })).body;
  const client = new Client(stowage.url, { ...owner.client, projectId: project.id });
  return { id: project.id, path: `/projects/${project.id}`, client };
}

async function putFrom(client: Client, origin: string) {
  return (await client.put((await client.session()).uploadUrl, 'hello', 'text/plain', { origin })).status;
}

async function refusedOrigins(path: string) {
  return (await owner.get(path)).body.project.refusedOrigins.map(({ origin }) => origin);
}

test('a project is created with its origins in the form that browsers send', async () => {
  const uploadCorsOrigins = [' HTTPS://App.Example.com:443/upload?x=1 ', `${APP}/`, 'http://localhost:3000'];
  const reply = await owner.post('/projects', { name: ' Reçus <b> ', uploadCorsOrigins });
  expect(reply.status).toBe(201);
  expect(reply.body.project).toMatchObject({
    workspaceId: owner.workspaceId,
    name: 'Reçus <b>',
    uploadCorsOrigins: [APP, 'http://localhost:3000'],
    retentionDays: null,
  });
  expect((await owner.get(`/projects/${reply.body.project.id}`)).body.project).toMatchObject(
    reply.body.project,
  );
});

test.each([
  [{ name: '  ' }, 'name'],
  [{ name: 'a\nb' }, 'name'],
  [{ uploadCorsOrigins: [APP, '*'] }, 'uploadCorsOrigins.1'],
  [{ uploadCorsOrigins: APP }, 'uploadCorsOrigins'],
  [{ retentionDays: 0 }, 'retentionDays'],
  [{ retentionDays: 1.5 }, 'retentionDays'],
])('%j is refused, naming %s', async (fields, field) => {
  const created = await owner.post('/projects', { name: 'Photos', ...fields });
  const changed = await owner.patch(`/projects/${owner.projectId}`, fields);
  for (const reply of [created, changed]) {
    expectError(reply, 400, 'VALIDATION_ERROR');
    expect(reply.body.details[0].field).toBe(field);
  }
});

test('a change leaves the other fields alone, and the audit log says what changed', async () => {
  const { id, path } = await newProject({ uploadCorsOrigins: [APP], retentionDays: 30 });
  const renamed = await owner.patch(path, { name: 'Pictures' });
  expect(renamed.body.project).toMatchObject({
    name: 'Pictures',
    uploadCorsOrigins: [APP],
    retentionDays: 30,
  });
  expect((await owner.patch(path, {})).status).toBe(200);
  const cleared = await owner.patch(path, { uploadCorsOrigins: [], retentionDays: null });
  expect(cleared.body.project).toMatchObject({
    name: 'Pictures',
    uploadCorsOrigins: [],
    retentionDays: null,
  });

  const entries = (await auditTrail(owner, 'project.')).filter(({ target }) => target === id);
  expect(entries.map(({ actor, summary }) => [actor, summary])).toEqual([
    [owner.email, 'Created the project "Photos"'],
    [owner.email, 'Changed the project "Pictures": renamed it from "Photos"'],
    [owner.email, `Changed the project "Pictures": removed ${APP}; turned retention off`],
  ]);
});

test('the list pages through every project, with what each stores', async () => {
  const { id, client } = await newProject();
  await client.upload();
  const whole = (await owner.get('/projects')).body;
  expect(whole.nextCursor).toBeNull();
  expect(whole.items.at(-1)).toMatchObject({ id, storedFiles: 1, storedBytes: 5 });

  const first = (await owner.get('/projects?limit=1')).body;
  const rest = (await owner.get(`/projects?cursor=${first.nextCursor}`)).body;
  expect([...first.items, ...rest.items]).toEqual(whole.items);
  expectError(await owner.get('/projects?cursor=nonsense'), 400, 'VALIDATION_ERROR', 'cursor');
});

test('a refused origin is listed until it is allowed, and can then upload', async () => {
  const { path, client } = await newProject();
  expect(await putFrom(client, APP)).toBe(403);
  await expect.poll(() => refusedOrigins(path)).toEqual([APP]);

  expect((await owner.post(`${path}/origins`, { origin: APP })).body.project.uploadCorsOrigins).toEqual([
    APP,
  ]);
  expect(await putFrom(client, APP)).toBe(200);
  await owner.patch(path, { uploadCorsOrigins: [] });
  expect(await refusedOrigins(path)).toEqual([]);
});

test('origins allowed at the same moment are all kept, up to the limit', async () => {
  const origins = Array.from({ length: 102 }, (_, n) => `https://site-${n}.example.com`);
  const { path } = await newProject({ uploadCorsOrigins: origins.slice(0, 94) });
  const replies = await Promise.all(
    origins.slice(94).map((origin) => owner.post(`${path}/origins`, { origin })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 200, 400, 400]);
  expect((await owner.get(path)).body.project.uploadCorsOrigins).toHaveLength(100);
});

test('a refused origin leaves the list when dismissed, or after a week', async () => {
  const { path, client } = await newProject();
  await putFrom(client, APP);
  await putFrom(client, 'https://other.example.com');
  await expect.poll(() => refusedOrigins(path)).toHaveLength(2);

  const dismiss = () => owner.delete(`${path}/refused-origins?origin=${encodeURIComponent(APP)}`);
  expect((await dismiss()).body).toEqual({ success: true });
  expectError(await dismiss(), 404, 'NOT_FOUND');
  expect(await refusedOrigins(path)).toEqual(['https://other.example.com']);
  expect(await auditTrail(owner, 'project.origin_dismissed')).toHaveLength(1);

  await stowage.advanceClock(7 * DAY + 1000);
  expect(await refusedOrigins(path)).toEqual([]);
});

test('deleting a project ends its files and uploads at once', async () => {
  const { id, path, client } = await newProject();
  const { file } = await client.upload();
  expect((await owner.delete(path)).body).toEqual({ success: true });

  expectError(await client.get(`/files/${file.fileId}`), 404, 'NOT_FOUND');
  expect((await fetch(file.url)).status).toBe(404);
  expectError(await client.createSession(), 403, 'FORBIDDEN');
  for (const reply of [await owner.get(path), await owner.patch(path, {}), await owner.delete(path)]) {
    expectError(reply, 404, 'NOT_FOUND');
  }
  expect(await auditTrail(owner, 'project.deleted')).toMatchObject([{ target: id }]);
});
