import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { codeBlocks } from '../docs/code-blocks.ts';
import { createScratchProject, type ScratchProject } from '../sdk/scratch-project.ts';
import { send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

const server = useStowage();
let project: ScratchProject;
beforeAll(async () => {
  project = await createScratchProject(server);
});
afterAll(() => project?.remove());

const PROGRAM = (url, apiKey) => `
import { type ReadyFile, Stowage, StowageError } from 'stowage-sdk';
import { uploadFile } from 'stowage-sdk/browser';
import { verifyWebhook, type WebhookEvent } from 'stowage-sdk/webhooks';

const stowage = new Stowage({ url: '${url}', apiKey: '${apiKey}' });
const file: ReadyFile = await stowage.waitUntilReady((await stowage.upload('hello.txt')).uploadId);
const refused = await verifyWebhook('{}', 'wrong', 'whsec_x').catch((error) => error instanceof StowageError);
export const sizeIn = (event: WebhookEvent) => (event.type === 'file.uploaded' ? event.data.sizeBytes : 0);
console.log(typeof uploadFile, refused, await (await fetch(file.url)).text());
`;

test('the packed SDK brings nothing else with it', async () => {
  const modules = join(project.path, 'node_modules');
  expect((await readdir(modules)).filter((name) => !name.startsWith('.'))).toEqual(['stowage-sdk']);
  expect((await readdir(join(modules, 'stowage-sdk'))).sort()).toEqual([
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
  ]);
  const versionOf = async (path) => JSON.parse(await readFile(path, 'utf8')).version;
  expect(await versionOf(join(modules, 'stowage-sdk/package.json'))).toBe(await versionOf('package.json'));
});

test('it type-checks and runs in an empty project', async () => {
  await project.write('main.ts', PROGRAM(server.url, server.first.apiKey));
  await project.typeCheck(['main.ts'], { module: 'preserve', moduleResolution: 'bundler' });
  await project.typeCheck(['main.ts'], { module: 'nodenext', noEmit: false });
  expect(await project.sh('node main.js')).toBe('function true Hello, Stowage\n\n');
  expect(await project.sh(`node -p "typeof require('stowage-sdk').Stowage"`)).toBe('function\n');
});

test('its types catch a mistake', async () => {
  await project.write(
    'wrong.ts',
    `import type { WebhookEvent } from 'stowage-sdk/webhooks';\nexport const size = (event: WebhookEvent) => event.data.sizeBytes;`,
  );
  await expect(project.typeCheck(['wrong.ts'], { module: 'nodenext' })).rejects.toThrow(
    "'sizeBytes' does not exist",
  );
});

test('every import that it names is in it', async () => {
  const folder = join(project.path, 'node_modules/stowage-sdk');
  const { exports } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = Object.values(exports).flatMap((entry) => (entry.types ? Object.values(entry) : entry));
  expect(files).toContain('./dist/router.js');
  expect(files.filter((file) => !existsSync(join(folder, file)))).toEqual([]);
});

test('a copy that is kept installs without the server', async () => {
  const { code } = codeBlocks(await readFile('docs/sdk.md', 'utf8')).find(
    ({ mark }) => mark === 'keep a copy',
  );
  await project.sh(code.replace('http://localhost:4000', server.url));
  expect(await project.sh('cat package.json package-lock.json')).not.toContain(server.url);
  await project.sh('npm ci --offline --cache ../empty-cache');
  expect(await project.sh(`node -p "typeof require('stowage-sdk/router').route"`)).toBe('function\n');
});

test('the web component is compressed, and a cached copy is checked before use', async () => {
  const url = `${server.url}/sdk/uploader.js`;
  const { headers } = await fetch(url);
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': expect.stringContaining('javascript'),
    'content-encoding': 'gzip',
    'cache-control': 'no-cache',
  });
  const again = await send(url, {
    // Without this Cache-Control, fetch would ask for a fresh copy.
    headers: {
      'cache-control': 'max-age=0',
      'accept-encoding': 'gzip',
      'if-none-match': headers.get('etag'),
    },
  });
  expect(again.status).toBe(304);
});
