// The tests build on one another, in a copy of the checkout that Windows' Node builds.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { copyCheckout } from '../package/user-shell.ts';
import { Client, send } from '../support/client.ts';
import { freePort } from '../support/services/free-port.ts';
import { type Env, storedBlobs } from '../support/stack.ts';
import { MIB } from '../support/values.ts';
import { Windows } from './wine.ts';

let windows: Windows;
let clone: string;
let env: Env;
let server: ReturnType<Windows['start']>;
let api: Client;

const stowage = async (args: string, changed: Env = {}) =>
  JSON.parse(await windows.run(`node dist\\stowage.cjs ${args} --json`, clone, { ...env, ...changed }));
const blobs = () => storedBlobs({ STOWAGE_DATA_DIR: join(clone, 'stowage-data') });

beforeAll(async () => {
  windows = new Windows();
  clone = join(windows.driveC, 'users/Zoë Smith/stowage');
  copyCheckout(clone);
  // Wine 8 fails a connection that asks for TCP keep-alive, as npm's do, so Linux's npm fetches Windows' packages.
  const flags = '--os=win32 --cpu=x64 --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund';
  execFileSync('npm', ['ci', ...flags.split(' '), '--loglevel=error'], { cwd: clone });
  env = { STOWAGE_PORT: String(await freePort()), STOWAGE_MIN_FREE_BYTES: '1048576' };
  server = windows.start('npm start', clone, env);
  while (!/is running at.+\n\n$/s.test(server.stdout())) {
    if (server.child.exitCode !== null) throw new Error(`npm start ended:\n${server.stderr()}`);
    await sleep(500);
  }
  const [, workspaceId, projectId, apiKey] =
    /Workspace +(\S+)\s+Project +(\S+)\s+API key +(\S+)/.exec(server.stdout()) ?? [];
  api = new Client(`http://localhost:${env.STOWAGE_PORT}`, { workspaceId, projectId, apiKey });
});
afterAll(() => windows?.remove());

test('`npm start` builds and serves both pages', async () => {
  expect(server.stderr()).toContain('Building');
  for (const path of ['/sign-in', '/i/any-intake']) {
    const page = await send(api.baseUrl + path, { headers: { accept: 'text/html' } });
    const assets = page.bytes.toString().match(/(?<=")[^"]*\/assets\/[^"]+/g) ?? [];
    expect(assets.length, path).toBeGreaterThan(1);
    for (const asset of assets) expect((await send(api.baseUrl + asset)).status, asset).toBe(200);
  }
});

test('the printed line, as cmd.exe splits it, uploads a file', async () => {
  // Wine has no curl.exe, so Node reports the arguments that it would get, and Linux's curl takes them.
  const line = /^ +curl\.exe (.+)/m.exec(server.stdout())?.[1];
  const args = await windows.run(`node -p "JSON.stringify(process.argv.slice(1))" ${line}`, clone);
  const { uploadId } = JSON.parse(execFileSync('curl', ['--silent', ...JSON.parse(args)]).toString());
  const { file } = await api.settled(uploadId);
  expect((await send(file.url)).bytes.toString()).toBe('Hello from Stowage');
});

test('a picture gets a thumbnail, and deleting it removes both from the disk', async () => {
  const before = await blobs();
  const { fileId, url } = (await api.upload('picture.png', png(400, 400))).file;
  const { access } = (await api.get(`/files/${fileId}/access?variant=thumb_320`)).body;
  expect((await send(access.url)).headers.get('content-type')).toBe('image/webp');
  expect((await api.delete(`/files/${fileId}`)).status).toBe(200);
  expect((await send(url)).status).toBe(404);
  await expect.poll(blobs).toEqual(before);
});

test('the client commands send a large file by tus, and save it under a name that Windows allows', async () => {
  const client = {
    STOWAGE_URL: api.baseUrl,
    STOWAGE_API_KEY: api.apiKey,
    NODE_OPTIONS: '--require ./test/faults/odd-machine.cjs',
    TEST_ODDITIES: 'noKeepAlive',
  };
  const content = Buffer.alloc(20 * MIB, 'a line of text\r\n');
  writeFileSync(join(clone, 'large.txt'), content);
  const { files } = await stowage('upload .\\large.txt --name "10:30 why?.txt"', client);
  const { savedAs } = await stowage(`download ${files[0].fileId}`, client);
  expect(savedAs).toBe('10_30 why_.txt');
  expect(readFileSync(join(clone, savedAs)).equals(content)).toBe(true);
});

test('a backup is made while serving, made again, restored and verified', async () => {
  expect(await stowage('backup "C:\\My backups"')).toMatchObject({ ok: true, copied: 2 });
  expect(await stowage('backup "C:\\My backups" --prune')).toMatchObject({ ok: true, copied: 0 });
  const restored = { STOWAGE_DATA_DIR: 'C:\\restored' };
  expect(await stowage('restore "C:\\My backups"', restored)).toMatchObject({ ok: true, blobs: 2 });
  expect(await stowage('verify', restored)).toMatchObject({ ok: true, blobs: 2, unreferenced: [] });
  expect(readdirSync(join(windows.driveC, 'restored')).join()).not.toContain('snapshot');
  expect(await stowage('doctor')).toMatchObject({ ok: true });
});

test('Ctrl-C stops it cleanly, with nothing wrong in its log', async () => {
  process.kill(-(server.child.pid as number), 'SIGINT');
  await expect.poll(server.stderr).toContain('"msg":"Stopped"');
  expect(server.stderr().match(/.*"level":"(warn|error)".*/g)).toBeNull();
});
