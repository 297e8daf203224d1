import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { StowageManagement } from '../../sdk/src/management.ts';
import { startLossyProxy } from '../sdk/lossy-proxy.ts';
import { runStowage } from '../support/command.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';
import { sha256 } from '../support/values.ts';

const stowage = useStowage();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

/** A project, and a script that holds only a token for it. */
async function newProject(url = stowage.url) {
  const projectId: string = (await owner.post('/projects', { name: 'Site' })).body.project.id;
  const { token } = await newToken(owner, { projectIds: [projectId] });
  const cwd = await mkdtemp(join(stowage.scratch, 'cwd-'));
  const run = (args: string[], env = {}) =>
    runStowage(args, { STOWAGE_URL: url, STOWAGE_TOKEN: token, ...env }, { cwd });
  return {
    projectId,
    cwd,
    run,
    async json(args: string[], code = 0) {
      const ended = await run([...args, '--json']);
      expect(ended.code, ended.stderr).toBe(code);
      return JSON.parse(ended.stdout);
    },
    upload: async (name: string, content = 'hello', fields = {}) =>
      (await owner.client.upload(name, content, { projectId, ...fields })).file.fileId,
    stored: async () => (await owner.get(`/files?projectId=${projectId}&order=asc`)).body.items,
  };
}

const manifestIn = async (folder: string) =>
  (await readFile(join(folder, 'manifest.jsonl'), 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('stowage files', () => {
  test('list and erase choose by folder or metadata', async () => {
    const { run, json, upload, stored } = await newProject();
    const own = { metadata: { userId: '7' } };
    const ids = [
      await upload('users/José/a.txt', 'a', own),
      await upload('users/José/x/y/b.txt'),
      await upload('users/Josée/c.txt', 'c', own),
    ];

    const { stdout } = await run(['files', 'list', '--folder', '/users/José/'.normalize('NFD')]);
    expect(stdout).toMatch(new RegExp(`^${ids[0]} .* private  users/José/a.txt\n${ids[1]} .*x/y/b.txt\n$`));
    expect((await json(['files', 'list', '--metadata', 'userId=7'])).items).toMatchObject([
      { id: ids[0] },
      { id: ids[2] },
    ]);

    const erase = ['files', 'erase', '--metadata', 'userId=7'];
    expect((await run([...erase, '--dry-run'])).stdout).toBe('Would erase 2 files.\n');
    expect(await stored()).toHaveLength(3);
    expect((await json(erase)).erasure).toMatchObject({ status: 'done', fileCount: 2 });
    expect(await stored()).toMatchObject([{ id: ids[1] }]);
  });

  test('says in one line what is wrong, and erases nothing', async () => {
    const { run, upload, stored, cwd } = await newProject();
    await upload('a.txt', 'a', { metadata: { userId: '2' } });
    await mkdir(join(cwd, 'mine/files'), { recursive: true });
    const line = { path: 'a.txt', savedAs: '../a.txt', sha256: sha256('a') };
    await writeFile(join(cwd, 'edited.jsonl'), `\ufeff\r\n${JSON.stringify(line)}\r\n`);
    for (const [args, cause, env] of [
      ['files list', /STOWAGE_TOKEN is not set/, { STOWAGE_TOKEN: '', STOWAGE_API_KEY: owner.client.apiKey }],
      ['files erase', /either --metadata or --folder/],
      ['files erase --metadata userId=1 --metadata userId=2', /each key once/],
      ['files export out --folder nowhere', /no folder "nowhere"/],
      ['files export mine', /not from an export/],
      ['upload --manifest edited.jsonl', /Line 2 .*inside the manifest's folder/],
    ] as const)
      expect(await run(args.split(' '), env), args).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringMatching(cause),
      });
    expect(await stored()).toHaveLength(1);
  });

  test('export keeps names that collide, and upload --manifest brings all of it back, once', async () => {
    const from = await newProject();
    await from.upload('docs/a.txt', 'one', { metadata: { userId: '7' }, isPublic: true });
    await from.upload('docs/a.txt', 'two');
    await from.upload('docs/a.txt', 'two');
    await from.upload('Docs/10:30 报告?.txt', 'three');
    const out = join(from.cwd, 'out');
    expect(await from.json(['files', 'export', 'out'])).toMatchObject({ saved: 4, missing: 0 });
    expect(await readdir(out)).toEqual(['files', 'manifest.jsonl']);
    const [manifest, originals] = [await manifestIn(out), await from.stored()];
    expect(manifest[0]).toMatchObject({
      id: originals[0].id,
      path: 'docs/a.txt',
      metadata: { userId: '7' },
      sha256: sha256('one'),
    });
    expect(manifest.map(({ savedAs }) => savedAs)).toEqual([
      'files/docs/a.txt',
      'files/docs/a (2).txt',
      'files/docs/a (3).txt',
      'files/Docs (2)/10_30 报告_.txt',
    ]);

    const to = await newProject();
    const statuses = ({ files }) => files.map(({ status }) => status);
    const upload = ['upload', '--manifest', out, '--skip-existing', '--concurrency', '1'];
    await writeFile(join(out, manifest[2].savedAs), 'edited');
    const first = await to.json(upload, 1);
    expect(statuses(first)).toEqual(['completed', 'completed', 'failed', 'completed']);
    expect(first.files[2].error.message).toContain('changed since the export');

    expect(await from.json(['files', 'export', 'out'])).toMatchObject({ saved: 1, present: 3 });
    const second = await to.json(upload);
    expect(statuses(second)).toEqual(['skipped', 'skipped', 'completed', 'skipped']);
    const copies = await to.stored();
    const essence = (file) => [file.path.split('/').slice(4), file.sha256, file.metadata, file.isPublic];
    for (const { exportedId, fileId } of second.files)
      expect(essence(copies.find(({ id }) => id === fileId))).toEqual(
        essence(originals.find(({ id }) => id === exportedId)),
      );
    expect(copies).toHaveLength(4);
  });

  test('export resumes within a file, and a later file never takes the place of an earlier one', async () => {
    const proxy = await startLossyProxy(stowage.url);
    const { json, upload, cwd } = await newProject(proxy.url);
    const long = 'x'.repeat(50_000);
    const [first, deleted, cut] = [
      await upload('a.txt', 'first'),
      await upload('gone.txt'),
      await upload('long.txt', long),
    ];
    const out = join(cwd, 'out');
    const exporting = ['files', 'export', 'out', '--concurrency', '1'];

    proxy.next(new RegExp(`/files/${deleted}/access`), { before: () => owner.delete(`/files/${deleted}`) });
    const bytes = new RegExp(`^GET /v1/files/${cut}`);
    proxy.next(bytes, { cutReplyAfter: 20_000 });
    proxy.next(bytes, { answer: { status: 404 } });
    expect(await json(exporting, 1)).toMatchObject({
      saved: 1,
      deleted: 1,
      missing: 1,
      failed: [{ fileId: cut }],
    });
    expect((await manifestIn(out)).map(({ id }) => id)).toEqual([first, cut]);

    await owner.delete(`/files/${first}`);
    await upload('a.txt', 'second');
    expect(await json(exporting)).toMatchObject({ saved: 2, kept: 1, missing: 0 });
    expect(proxy.seen(bytes).at(-1)?.headers.range).toMatch(/^bytes=[1-9]\d*-$/);
    const saved = (await manifestIn(out)).map(({ savedAs }) => readFile(join(out, savedAs), 'utf8'));
    expect(await Promise.all(saved)).toEqual(['first', long, 'second']);

    // What was left half fetched may be damaged.
    await rm(join(out, 'files/long.txt'));
    await mkdir(join(out, '.unfinished'));
    await writeFile(join(out, '.unfinished', cut), 'wrong');
    expect(await json(exporting)).toMatchObject({ saved: 1, present: 1 });
    expect(await readFile(join(out, 'files/long.txt'), 'utf8')).toBe(long);
  });

  test('upload --skip-existing sends what differs in content, place or metadata', async () => {
    const { run, upload, cwd, projectId, stored } = await newProject();
    await mkdir(join(cwd, 'site'));
    for (const name of ['same', 'edited', 'moved', 'others'])
      await writeFile(join(cwd, `site/${name}.txt`), 'hello');
    const own = { metadata: { userId: '7' } };
    await upload('v1/site/same.txt', 'hello', own);
    await upload('v1/site/edited.txt', 'hullo', own);
    await upload('v1/moved.txt', 'hello', own);
    await upload('v1/site/others.txt', 'hello', { metadata: { userId: '8' } });
    const args = 'upload site --folder v1 --metadata userId=7 --skip-existing'.split(' ');
    const { code, stderr } = await run(args, {
      STOWAGE_API_KEY: owner.client.apiKey,
      STOWAGE_PROJECT_ID: projectId,
    });
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/^Skipped .*same.txt \(already stored\)\n3 completed, 1 skipped\n$/),
    ]);
    expect((await stored()).map(({ uploadedVia }) => uploadedVia)).toEqual(Array(7).fill('api'));
  });
});

describe('the management client', () => {
  let token: string;
  beforeAll(async () => {
    token = (await newToken(owner, { role: 'admin', name: 'Manager' })).token;
  });

  test('manages a project from its first file to its deletion', async () => {
    const client = new StowageManagement({ url: stowage.url, token });
    const { files, folders, erasures, projects, apiKeys, webhooks, tokens } = client;
    const { id: projectId } = await projects.create({ name: 'Shop' });
    expect(await projects.update(projectId, { retentionDays: 9 })).toMatchObject({ retentionDays: 9 });

    const metadata = { 'user id': 'a&b=c' };
    const { uploadId, fileId } = await files.upload(new Blob(['hello']), {
      filename: 'a.txt',
      projectId,
      metadata,
    });
    const { url } = await files.waitUntilReady(uploadId);
    expect(await files.update(fileId, { name: 'b.txt', folderPath: 'x' })).toEqual(await files.get(fileId));
    expect(await files.list({ metadata, isPublic: false }).all()).toMatchObject([
      { id: fileId, name: 'b.txt' },
    ]);
    await projects.revokeUrls(projectId);
    expect([(await fetch(url)).status, await (await files.download(fileId)).text()]).toEqual([410, 'hello']);

    const folder = await folders.create({ projectId, path: 'y' });
    expect(await folders.update(folder.id, { parentPath: 'z' })).toMatchObject({ path: 'z/y' });
    await folders.delete(folder.id);
    const erasure = await erasures.waitUntilDone((await erasures.create({ projectId, metadata })).id);
    expect([await erasures.list({ projectId }).all(), await files.count({ projectId })]).toEqual([
      [erasure],
      0,
    ]);

    const { apiKey } = await apiKeys.create({ name: 'Shop', permissions: ['files.read'] });
    await apiKeys.revoke(apiKey.id);
    expect(await apiKeys.list({ status: 'revoked' }).all()).toMatchObject([{ id: apiKey.id }]);
    const { webhook } = await webhooks.create({ url: stowage.url, projectIds: [projectId] });
    expect([await webhooks.update(webhook.id, { enabled: false })]).toEqual(await webhooks.list().all());
    await webhooks.delete(webhook.id);
    const spare = await newToken(owner);
    await tokens.revoke(spare.tokenId);
    expect((await tokens.list().all()).map(({ id }) => id)).not.toContain(spare.tokenId);
    expect(await client.request('GET', '/intakes')).toEqual({ items: [], nextCursor: null });

    await projects.delete(projectId);
    await expect(projects.get(projectId)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect((await client.auditLog({ actor: 'token "Manager"' }).page({ limit: 1 })).items).toMatchObject([
      { action: 'project.deleted' },
    ]);
  });

  test('walks every page, and retries a read but no creation', async () => {
    const proxy = await startLossyProxy(stowage.url);
    const { folders, projects } = new StowageManagement({ url: proxy.url, token });
    const { projectId } = await newProject();
    const paths = Array.from({ length: 200 }, (_, at) => `${at}`);
    for (const batch of [paths, ['last']]) await owner.post('/folders/ensure', { projectId, paths: batch });
    proxy.next(/cursor=/, { loseReply: true });
    expect((await folders.list({ projectId }).all()).map(({ name }) => name)).toEqual([...paths, 'last']);

    proxy.next(/^POST/, { answer: { status: 429, headers: { 'retry-after': '0' } } });
    proxy.next(/^POST/, { loseReply: true });
    await expect(projects.create({ name: 'Once' })).rejects.toMatchObject({ code: 'NETWORK_ERROR' });
    expect((await projects.list().all()).filter(({ name }) => name === 'Once')).toHaveLength(1);
  });

  test('refuses an API key, and a pair without a value', async () => {
    expect(() => new StowageManagement({ url: stowage.url, token: owner.client.apiKey })).toThrow(/stwt_/);
    const { files, erasures } = new StowageManagement({ url: stowage.url, token });
    const wanted = { projectId: owner.projectId, metadata: { kind: 'avatar', userId: undefined as never } };
    await expect(erasures.create(wanted)).rejects.toThrow('metadata.userId must be a string');
    await expect(files.list(wanted).all()).rejects.toThrow('metadata.userId must be a string');
  });
});
