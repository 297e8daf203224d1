import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client, expectError, send } from '../support/client.ts';
import { isScaled } from '../support/stack.ts';
import { Stowage, useStowage } from '../support/stowage.ts';
import { aUuid, UNKNOWN_ID } from '../support/values.ts';

const stowage = useStowage();

test.skipIf(isScaled)('--version and --help', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await stowage.run(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  const { stdout } = await stowage.run(['--help']);
  for (const command of ['serve', 'init', 'projects', 'keys', 'limits'])
    expect(stdout).toMatch(new RegExp(`^  ${command} `, 'm'));
  expect((await stowage.run(['keys', 'create', '--help'])).stdout).toContain('--permission');
});

test('projects are created, listed, changed and deleted with their files', async () => {
  const { project } = await stowage.json([
    'projects',
    'create',
    '--name',
    'Shop',
    '--origin',
    'HTTPS://Shop.example.com:443/cart, http://localhost:8080',
  ]);
  expect(project).toMatchObject({
    name: 'Shop',
    uploadCorsOrigins: ['https://shop.example.com', 'http://localhost:8080'],
    retentionDays: null,
  });
  const changes = [
    '--name',
    'Store',
    '--remove-origin',
    'http://localhost:8080/',
    '--add-origin',
    'capacitor://localhost',
    '--retention-days',
    '30',
  ];
  await stowage.json(['projects', 'update', project.id, ...changes]);
  expect((await stowage.run(['projects', 'list'])).stdout).toMatch(
    /Store +30 days +https:\/\/shop.example.com capacitor:\/\/localhost\n/,
  );

  const api = new Client(stowage.url, { ...stowage.first, projectId: project.id });
  const { file } = await api.upload('folder/a.txt');
  const pending = await api.session();
  await api.put(pending.uploadUrl);
  await stowage.json(['projects', 'delete', project.id]);
  expectError(await send(file.url), 404, 'NOT_FOUND');
  expectError(await api.createSession(), 403, 'FORBIDDEN');
  await expect.poll(() => stowage.blobs()).toEqual([]);
  expect(await api.status(pending.uploadId)).toBe('CANCELLED');
});

test('keys are listed without their secrets', async () => {
  const created = await stowage.run(['keys', 'create', 'Reader', '--permission', 'FILES.READ']);
  const key = /stw_\w{40,}/.exec(created.stdout)?.[0] as string;
  expect(
    (await new Client(stowage.url, { ...stowage.first, apiKey: key }).get('/public/whoami')).body.permissions,
  ).toEqual(['files.read']);
  const listed = (await stowage.run(['keys', 'list'])).stdout;
  expect(listed).toMatch(/Reader +stw_\w{6}… +files.read +all/);
  expect(listed).not.toContain(key);
});

test('limits are set, lifted, restored and reset', async () => {
  const limits = async (...args: string[]) => (await stowage.json(['limits', ...args])).workspace;
  expect((await limits('show')).plan).toBe('unlimited');
  const set = await limits(
    'set',
    '--plan',
    ' Free',
    '--monthly-uploads',
    '7',
    '--pending-sessions',
    'none',
    '--max-file-size',
    '1.5 GB',
  );
  expect(set.limits).toMatchObject({
    sessionsPerMinute: 10,
    monthlyUploads: 7,
    monthlyAttempts: 21,
    pendingSessions: null,
    maxFileSize: 1.5 * 1024 ** 3,
  });
  expect((await limits('set', '--monthly-uploads', 'default')).overrides).toEqual({
    pendingSessions: null,
    maxFileSize: 1.5 * 1024 ** 3,
  });
  expect(await limits('reset')).toMatchObject({ plan: 'free', limits: { pendingSessions: 20 } });
});

test.skipIf(isScaled).each([
  [['init', '--plan', 'gold'], 'The plans are'],
  [['serve', '--role', 'api,cook'], 'api, edge and worker'],
  [['projects', 'create', '--origin', 'example.com'], 'not an origin'],
  [['keys', 'create', '--permission', 'all'], 'files.read'],
  [['keys', 'revoke', UNKNOWN_ID], UNKNOWN_ID],
  [['limits', 'set', '--monthly-uploads', 'many'], 'whole number'],
])('%j fails, naming the cause', async (args, cause) => {
  expect(await stowage.run(args)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

test.skipIf(isScaled)('a command in the wrong place makes no data directory', async () => {
  const { code, stderr } = await stowage.run(['keys', 'list'], {
    env: { STOWAGE_DATA_DIR: join(stowage.scratch, 'elsewhere') },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('STOWAGE_DATA_DIR')]);
});

test('init works before any server has run, several times at once, and each makes a workspace', async () => {
  const fresh = await new Stowage().prepare();
  onTestFinished(() => fresh.dispose());
  const made = await Promise.all([
    fresh.json(['init', '--name', 'One']),
    fresh.json(['init', '--plan', 'pro']),
  ]);
  for (const ids of made)
    expect(ids).toEqual({ workspaceId: aUuid, projectId: aUuid, apiKey: expect.stringMatching(/^stw_/) });
  await fresh.start();
  expect(fresh.stdout).not.toContain('stw_');
  for (const ids of made)
    expect((await new Client(fresh.url, ids).upload()).session.workspaceId).toBe(ids.workspaceId);
  expect((await fresh.run(['keys', 'list'])).stderr).toContain('--workspace');
});

test('origins that are added at the same moment are all kept', async () => {
  const { workspaceId } = stowage.first;
  const { project } = await stowage.json(['projects', 'create', 'Busy', '--workspace', workspaceId]);
  const origins = ['a', 'b', 'c', 'd'].map((name) => `https://${name}.example.com`);
  await Promise.all(
    origins.map((origin) => stowage.json(['projects', 'update', project.id, '--add-origin', origin])),
  );
  const { items } = await stowage.json(['projects', 'list', '--workspace', workspaceId]);
  expect(items.at(-1).uploadCorsOrigins.sort()).toEqual(origins);
});
