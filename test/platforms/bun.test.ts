import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from '../package/user-shell.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, sha256 } from '../support/values.ts';

const stowage = useStowage();

test.each([
  ['a Bun.file', 'sdk.upload(Bun.file(path))', 1000],
  ['a Bun.file by tus', 'sdk.upload(Bun.file(path))', 20 * MIB],
  ['a Bun.file in a form', 'sdk.uploadDirect([Bun.file(path)]).then(([first]) => first)', MIB],
  ['a path', 'sdk.upload(path)', MIB],
  ['a path in a form', 'sdk.uploadDirect([path]).then(([first]) => first)', MIB],
  ['a long stream', `sdk.upload(Bun.file(path).stream(), { filename: 'notes.txt' })`, 20 * MIB],
])('in Bun, the SDK uploads %s under its own name', async (_, upload, size) => {
  const [path, content] = [join(stowage.scratch, 'notes.txt'), Buffer.alloc(size, 'a line of text\n')];
  writeFileSync(path, content);
  const script = `
    import { Stowage } from './sdk/src/index.ts';
    const { path, ...options } = ${JSON.stringify({ path, url: stowage.url, apiKey: stowage.first.apiKey })};
    const sdk = new Stowage({ ...options, maxRetries: 0 });
    const { fileId } = await sdk.waitUntilReady((await ${upload}).uploadId);
    console.log(JSON.stringify(await sdk.getFile(fileId)));`;
  const { stdout } = await promisify(execFile)('bun', ['--no-install', '--eval', script], {
    cwd: ROOT,
    env: { PATH: process.env.PATH, DO_NOT_TRACK: '1' },
  });
  expect(JSON.parse(stdout)).toMatchObject({ originalName: 'notes.txt', sha256: sha256(content) });
});
