import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { eicar, jpeg } from '../fixtures/index.ts';
import { startLossyProxy } from '../sdk/lossy-proxy.ts';
import { KIB, textOfSize } from '../sdk/samples.ts';
import { BIN, environmentWith, runStowage } from '../support/command.ts';
import { freePort } from '../support/services/free-port.ts';
import { file, startSite } from '../support/site.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';

const server = useStowage();

/** A folder with these files in it, and a way to run the command there. */
async function folderWith(files = {}, settings = {}) {
  const cwd = await mkdtemp(join(server.scratch, 'cwd-'));
  for (const [name, content] of Object.entries<string | Buffer>(files)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), content);
  }
  const env = { STOWAGE_URL: server.url, STOWAGE_API_KEY: server.first.apiKey, ...settings };
  return { cwd, env, run: (args: string[], input = '') => runStowage(args, env, { cwd, input }) };
}

const record = async (fileId) => (await server.first.get(`/files/${fileId}`)).body.file;
const statusesOf = (stdout) =>
  Object.fromEntries(JSON.parse(stdout).files.map(({ source, status }) => [source, status]));

test('whoami shows the key, and a wrong setting is one line that names it', async () => {
  const { run } = await folderWith();
  expect((await run(['whoami'])).stdout).toContain(server.first.projectId);
  expect(JSON.parse((await run(['whoami', '--json'])).stdout)).toEqual(
    (await server.first.get('/public/whoami')).body,
  );
  for (const [settings, cause] of [
    [{ STOWAGE_API_KEY: '' }, /^stowage: STOWAGE_API_KEY is not set.*\n$/],
    [{ STOWAGE_API_KEY: 'stw_wrong' }, /^stowage: .*key.*\n$/],
    [{ STOWAGE_URL: `http://127.0.0.1:${await freePort()}` }, /^stowage: No reply from .*\n$/],
    [{ STOWAGE_URL: 'localhost' }, /^stowage: STOWAGE_URL .*\n$/],
  ] as const) {
    const failed = await (await folderWith({}, settings)).run(['whoami']);
    expect(failed).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(cause) });
  }
});

test('uploads a folder with its structure, without its hidden files', async () => {
  const { cwd, run } = await folderWith({
    'site/a.txt': 'a',
    'site/ü/b c.md': 'b',
    'site/.env': 'KEY=1',
    'site/Thumbs.db': 'x',
  });
  await symlink('..', join(cwd, 'site/ü/loop'));
  const { code, stdout } = await run([
    'upload',
    'site/',
    '--folder',
    'v1',
    '--public',
    '--metadata',
    'a=b=c',
    '--json',
  ]);
  expect(code).toBe(0);
  expect(statusesOf(stdout)).toEqual({
    'site/.env': 'skipped',
    'site/a.txt': 'completed',
    'site/ü/b c.md': 'completed',
    'site/ü/loop': 'skipped',
  });
  const { file } = JSON.parse(stdout).files[2];
  expect(await record(file.fileId)).toMatchObject({
    originalName: 'v1/site/ü/b c.md',
    isPublic: true,
    metadata: { a: 'b=c' },
  });
  expect(await (await fetch(file.url)).text()).toBe('b');
});

test('carries on past failures, says why, and exits with 1', async () => {
  const { run } = await folderWith({
    'in/bad.txt': eicar(),
    'in/empty.txt': '',
    'in/fine.txt': 'ok',
    'in/tool.exe': 'x',
    'in/\x1b[2J.txt': 'x',
  });
  const { code, stdout, stderr } = await run(['upload', 'in', 'missing.txt']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Uploaded +in\/fine\.txt/);
  for (const line of [
    /bad\.txt: malware/,
    /empty\.txt: .*empty/,
    /tool\.exe: /,
    /missing\.txt: No such file/,
    /5 failed/,
  ])
    expect(stderr).toMatch(line);
  expect(stderr).toContain('\\u001b[2J.txt');
  expect(stdout + stderr).not.toContain('\x1b');
});

test('skips what is unsupported if asked, reads standard input, and need not wait', async () => {
  const { run } = await folderWith({ 'in/empty.txt': '', 'in/.env': 'A=1', 'in/tool.exe': 'x' });
  const skipping = await run(['upload', 'in', '--skip-unsupported', '--hidden', '--no-wait', '--json']);
  expect(skipping.code).toBe(0);
  expect(statusesOf(skipping.stdout)).toEqual({
    'in/.env': 'processing',
    'in/empty.txt': 'skipped',
    'in/tool.exe': 'skipped',
  });
  const piped = await run(['upload', '-', '--name', 'rows.csv', '--json'], 'a,b\n');
  expect(JSON.parse(piped.stdout).files[0].file).toMatchObject({ name: 'rows.csv', sizeBytes: 4 });
});

test("corrects types if asked, and does not skip a project's extra extensions", async () => {
  const api = await server.workspace();
  await server.json(['projects', 'update', api.projectId, '--extra-extension', 'ics']);
  const files = { 'in/photo.jfif': jpeg, 'in/event.ics': 'BEGIN:VCALENDAR', 'in/mail.eml': 'Subject: hi' };
  const { run } = await folderWith(files, { STOWAGE_API_KEY: api.apiKey });
  const { stdout } = await run(['upload', 'in', '--skip-unsupported', '--correct-type', '--json']);
  expect(JSON.parse(stdout).files.map(({ file, status }) => file?.name ?? status)).toEqual([
    'event.ics',
    'skipped',
    'photo.jpg',
  ]);
});

test('waits as long as a rate limit asks', async () => {
  const proxy = await startLossyProxy(server.url);
  const { run } = await folderWith({ 'a.txt': 'a' }, { STOWAGE_URL: proxy.url });
  const times = [];
  const body = JSON.stringify({ error: 'RATE_LIMITED', message: 'Too many sessions.' });
  for (const seconds of ['1', '0']) {
    const answer = { status: 429, body, headers: { 'retry-after': seconds } };
    proxy.next(/^POST .*session/, { answer, before: () => times.push(performance.now()) });
  }
  expect(await run(['upload', 'a.txt'])).toMatchObject({
    code: 0,
    stderr: 'Waiting 1 s: Too many sessions.\n',
  });
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test('gets every file through a limit on pending sessions', async () => {
  const { apiKey } = await server.workspace({ limits: { 'pending-sessions': 1 } });
  const { run } = await folderWith({ 'a.txt': 'a', 'b.txt': 'b' }, { STOWAGE_API_KEY: apiKey });
  expect(await run(['upload', '.'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('2 completed'),
  });
});

test('Ctrl-C cancels the upload under way', async () => {
  const proxy = await startLossyProxy(server.url);
  const { cwd, env } = await folderWith({ 'a.txt': textOfSize(100 * KIB) }, { STOWAGE_URL: proxy.url });
  const child = spawn(process.execPath, [BIN, 'upload', 'a.txt'], {
    cwd,
    env: environmentWith(env),
    stdio: 'ignore',
  });
  proxy.next(/^PUT/, { holdAfter: KIB, before: () => child.kill('SIGINT') });
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(await server.first.status(JSON.parse(proxy.seen(/^POST/)[0].reply).uploadId)).toBe('CANCELLED');
});

test('downloads through a cut, and replaces a file only when forced', async () => {
  const bytes = textOfSize(500 * KIB);
  const { fileId } = (await server.first.upload('docs/报告 #1.txt', bytes)).file;
  const proxy = await startLossyProxy(server.url);
  const { cwd, run } = await folderWith({ 'mine.txt': 'mine' }, { STOWAGE_URL: proxy.url });
  proxy.next(/^GET \/v1\/files/, { cutReplyAfter: 200 * KIB });
  expect(await run(['download', fileId])).toEqual({ code: 0, stdout: 'Saved 报告 #1.txt\n', stderr: '' });
  expect(sha256(await readFile(join(cwd, '报告 #1.txt')))).toBe(sha256(bytes));

  expect(await run(['download', fileId, '-o', 'mine.txt'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
  proxy.next(/^GET \/v1\/files/, { answer: { status: 200, body: 'x'.repeat(bytes.length) } });
  expect(await run(['download', fileId, '-o', 'mine.txt', '--force'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('SHA-256'),
  });
  expect(await readFile(join(cwd, 'mine.txt'), 'utf8')).toBe('mine');
  expect((await run(['download', fileId, '-o', 'mine.txt', '--force'])).code).toBe(0);
  expect((await readFile(join(cwd, 'mine.txt'))).length).toBe(bytes.length);
  expect((await readdir(cwd)).sort()).toEqual(['mine.txt', '报告 #1.txt']);
  expect((await run(['download', fileId, '-o', '-'])).stdout === bytes.toString()).toBe(true);
});

test('deletes what it can, and exits with 1 for the rest', async () => {
  const { fileId } = (await server.first.upload()).file;
  const { code, stdout } = await (await folderWith()).run(['delete', crypto.randomUUID(), fileId, '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).files).toMatchObject([
    { error: { code: 'NOT_FOUND' } },
    { fileId, status: 'deleted' },
  ]);
  expect(await record(fileId)).toBeUndefined();
});

test('upload has the server fetch URLs, beside files', async () => {
  const { url } = await startSite({ '/b.txt': file() });
  const { run } = await folderWith({ 'a.txt': 'hello' });
  const { code, stdout } = await run([
    'upload',
    'a.txt',
    `${url}/b.txt`,
    `${url}/c.txt`,
    '--folder',
    'in',
    '--json',
  ]);
  const [local, fetched, lost] = JSON.parse(stdout).files;
  expect([code, local.status, fetched.source]).toEqual([1, 'completed', `${url}/b.txt`]);
  expect(await record(fetched.fileId)).toMatchObject({ originalName: 'in/b.txt', sha256: sha256('hello') });
  expect(lost.error.message).toMatch(/^fetch_failed: .*404/);
});
