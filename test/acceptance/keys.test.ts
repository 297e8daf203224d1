import { beforeAll, expect, test } from 'vitest';
import { Client, callApi, expectError } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { aUuid, UNKNOWN_ID } from '../support/values.ts';

const stowage = useStowage();
let owned: { uploadId: string; fileId: string };

beforeAll(async () => {
  const { session } = await stowage.first.upload();
  owned = { uploadId: session.id, fileId: session.fileId };
});

/** Each route, the permissions that admit a key to it, and its status for a completed upload once admitted. */
const ROUTES: [string, string[], number, (api: Client, ids: typeof owned) => ReturnType<Client['get']>][] = [
  ['whoami', ['files.read'], 200, (api) => api.get('/public/whoami')],
  ['create', ['files.write'], 201, (api) => api.createSession()],
  ['direct', ['files.write'], 202, (api) => api.direct([['a.txt', 'hello']])],
  ['complete', ['files.write'], 202, (api, ids) => api.complete(ids.uploadId)],
  [
    'get session',
    ['files.read', 'files.write'],
    200,
    (api, ids) => api.get(`/uploads/session/${ids.uploadId}`),
  ],
  ['cancel', ['files.write'], 409, (api, ids) => api.delete(`/uploads/session/${ids.uploadId}`)],
  ['get file', ['files.read'], 200, (api, ids) => api.get(`/files/${ids.fileId}`)],
  ['access', ['files.read'], 200, (api, ids) => api.get(`/files/${ids.fileId}/access`)],
  ['delete', ['files.delete'], 200, (api, ids) => api.delete(`/files/${ids.fileId}`)],
];

test('whoami describes the key and the projects that it may use', async () => {
  const { workspaceId, projectId } = stowage.first;
  const { project } = await stowage.json(['projects', 'create', 'Second', '--workspace', workspaceId]);
  const first = {
    id: projectId,
    name: 'Default',
    uploadCorsOrigins: ['http://localhost:3000', 'http://localhost:5173'],
  };
  expect((await stowage.first.get('/public/whoami')).body).toEqual({
    apiKeyId: aUuid,
    workspaceId,
    name: 'First key',
    permissions: ['files.read', 'files.write', 'files.delete'],
    allProjects: true,
    projects: [first, { id: project.id, name: 'Second' }],
  });
  const narrow = await stowage.key(
    stowage.first,
    '--name',
    'Narrow',
    '--project',
    projectId,
    '--permission',
    'files.read',
  );
  expect((await narrow.get('/public/whoami')).body).toMatchObject({
    name: 'Narrow',
    permissions: ['files.read'],
    allProjects: false,
    projects: [first],
  });
});

test('a missing, wrong or revoked key is 401 on every route', async () => {
  const revoked = await stowage.key(stowage.first);
  await stowage.json(['keys', 'revoke', (await revoked.get('/public/whoami')).body.apiKeyId]);
  for (const apiKey of ['', 'stw_wrong', revoked.apiKey]) {
    const api = new Client(stowage.url, { ...stowage.first, apiKey });
    for (const [, , , call] of ROUTES) expectError(await call(api, owned), 401, 'UNAUTHORIZED');
  }
  expectError(await callApi(stowage.url, 'GET', '/public/whoami'), 401, 'UNAUTHORIZED', 'Bearer');
});

test.each(['files.read', 'files.write', 'files.delete'])(
  '%s grants its routes and no others',
  async (permission) => {
    const api = await stowage.key(stowage.first, '--permission', permission);
    const { session } = await stowage.first.upload();
    for (const [name, permissions, status, call] of ROUTES) {
      const reply = await call(api, { uploadId: session.id, fileId: session.fileId });
      if (permissions.includes(permission)) expect(reply.status, name).toBe(status);
      else expectError(reply, 403, 'FORBIDDEN', permissions[0]);
    }
  },
);

test("another workspace's or project's ids look like unknown ones, and its projectId is forbidden", async () => {
  const { project } = await stowage.json(['projects', 'create', '--workspace', stowage.first.workspaceId]);
  const outsiders = [await stowage.workspace(), await stowage.key(stowage.first, '--project', project.id)];
  for (const outsider of outsiders) {
    for (const projectId of [stowage.first.projectId, UNKNOWN_ID]) {
      outsider.projectId = projectId;
      for (const [, , , call] of ROUTES.slice(1, 3))
        expectError(await call(outsider, owned), 403, 'FORBIDDEN', 'scope');
    }
    for (const [, , , call] of ROUTES.slice(3)) {
      const unknown = await call(outsider, { uploadId: UNKNOWN_ID, fileId: UNKNOWN_ID });
      expectError(await call(outsider, owned), 404, 'NOT_FOUND', unknown.body.message);
    }
  }
  expect((await stowage.first.get(`/files/${owned.fileId}`)).status).toBe(200);
});

test('keys start with stw_ and are stored hashed', async () => {
  expect(stowage.first.apiKey).toMatch(/^stw_\w{40,}$/);
  expect(JSON.stringify(await stowage.sql('select * from api_keys'))).not.toContain(
    stowage.first.apiKey.slice(12),
  );
});
