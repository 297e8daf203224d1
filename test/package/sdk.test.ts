import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createScratchProject, type ScratchProject } from '../sdk/scratch-project.ts';
import { useStowage } from '../support/stowage.ts';

const server = useStowage();
let project: ScratchProject;
beforeAll(async () => {
  project = await createScratchProject();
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
