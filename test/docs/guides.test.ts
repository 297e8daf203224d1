// Runs the code in the README and the guides, in page order, in a project that has the packed SDK.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createScratchProject, ROOT, type ScratchProject } from '../sdk/scratch-project.ts';
import { hasBrowser, useBrowser } from '../support/browser.ts';
import { freePort } from '../support/services/free-port.ts';
import { useStowage } from '../support/stowage.ts';
import { codeBlocks } from './code-blocks.ts';

const server = useStowage();
let project: ScratchProject;

beforeAll(async () => {
  const { apiKey, projectId } = server.first;
  // The data directory is for the operator's commands, such as `stowage webhooks`.
  project = await createScratchProject({
    ...server.env,
    STOWAGE_URL: server.url,
    STOWAGE_API_KEY: apiKey,
    STOWAGE_PROJECT_ID: projectId,
  });
  await project.borrow(
    'express',
    'react',
    'react-dom',
    '@types/node',
    '@types/react',
    '@uppy/core',
    '@uppy/tus',
  );
});
afterAll(() => project?.remove());

const COMPILER_OPTIONS = {
  module: 'preserve',
  types: ['node'],
  jsx: 'react-jsx',
  skipLibCheck: true,
  paths: { '@/*': ['./*'] },
};

async function compile(entry: string, outfile: string, platform: 'node' | 'browser' = 'node') {
  const packages = platform === 'node' ? 'external' : 'bundle';
  await build({
    absWorkingDir: project.path,
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    platform,
    packages,
  });
  return outfile;
}

/** Saves the page's files and runs its other blocks. Gives what they printed. */
async function followPage(page: string, rewrite = (code: string) => code) {
  const blocks = codeBlocks(await readFile(join(ROOT, page), 'utf8'))
    .filter(({ mark, language }) => mark === 'file' || (!mark && ['sh', 'js', 'ts'].includes(language)))
    .map((block) => ({
      ...block,
      name: block.argument ?? `line-${block.line}.${block.language}`,
      code: rewrite(block.code.replaceAll('http://localhost:4000', server.url)),
    }));
  expect(blocks, `code to run in ${page}`).not.toEqual([]);
  for (const { name, code } of blocks) await project.write(name, code);
  const typed = blocks.map(({ name }) => name).filter((name) => /\.tsx?$/.test(name));
  if (typed.length > 0) await project.typeCheck(typed, COMPILER_OPTIONS);
  let printed = '';
  for (const { name, code, language } of blocks.filter(({ mark }) => !mark)) {
    printed += await project.sh(language === 'sh' ? code : `node ${await compile(name, `${name}.mjs`)}`);
  }
  return printed;
}

test.each([
  ['README.md', [/"status":"processing"/, /\/v1\/files\//]],
  ['docs/first-upload.md', [/"session":/, /\/v1\/files\//, /Saved copy\.txt/, /Deleted/]],
  ['docs/sdk.md', [/100%/, /download=true.* # Notes/]],
  ['docs/errors-and-limits.md', [/0 UPLOAD_FAILED content_mismatch: /]],
])('%s', async (page, expected) => {
  const printed = await followPage(page);
  for (const pattern of expected) expect(printed).toMatch(pattern);
});

test('docs/webhooks.md', async () => {
  const PORT = `${await freePort()}`;
  const printed = await followPage('docs/webhooks.md', (code) =>
    code.replace('localhost:3000', `127.0.0.1:${PORT}`),
  );
  const [secret] = /whsec_\S+/.exec(printed);
  const receiver = await project.serve('receiver.mjs', { PORT, STOWAGE_WEBHOOK_SECRET: secret });
  await server.first.upload('announced.txt');
  await expect.poll(receiver.output).toContain('announced.txt is ready at');
  const url = /announced\.txt is ready at (\S+)/.exec(receiver.output())[1];
  expect(await (await fetch(url)).text()).toBe('hello');
  // Its port is free for others once the receiver stops.
  const { items } = await server.json(['webhooks', 'list']);
  await server.json(['webhooks', 'delete', items[0].id]);
});

describe.skipIf(!hasBrowser)('docs/browser-upload.md', () => {
  const openPage = useBrowser();

  beforeAll(async () => {
    await project.write(
      'lib/auth.ts',
      `export const requireUser = async (request: any): Promise<string> => request.headers.get?.('x-user') ?? request.headers['x-user'] ?? 'first';`,
    );
    await followPage('docs/browser-upload.md');
  });

  test('the page uploads through the Express server', async () => {
    await project.write(
      'entry.tsx',
      `
      import { createElement } from 'react';
      import { createRoot } from 'react-dom/client';
      import Page from './app/page';
      import { sendResumably } from './lib/send-resumably';
      import { uppy } from './lib/uppy';
      Object.assign(window, { sendResumably, uppy });
      createRoot(document.querySelector('div')).render(createElement(Page));`,
    );
    await compile('entry.tsx', 'public/page.js', 'browser');
    await project.write('public/index.html', '<div></div><script type="module" src="page.js"></script>');
    const { url } = await project.serve(await compile('server.js', 'server.mjs'));
    await server.json(['projects', 'update', server.first.projectId, '--add-origin', url]);

    const page = await openPage();
    await page.goto(url);
    await page.setInputFiles('input', { name: 'a.exe', mimeType: '', buffer: Buffer.from('x') });
    await page.getByText(/supported/).waitFor();
    await page.setInputFiles('input', join(project.path, 'hello.txt'));
    const shown = (await page.getByText('Sent as').textContent()).split(' ').at(-1);
    await page.evaluate(`uppy.addFile({ name: 'b.txt', data: new Blob(['x']) })`);
    const byUppy = await page.evaluate('uppy.upload().then(({ successful }) => successful[0].meta.fileId)');
    for (const fileId of [shown, byUppy, await page.evaluate(`sendResumably(new File(['x'], 'a.txt'))`)]) {
      await expect
        .poll(async () => (await server.first.get(`/files/${fileId}`)).body.file?.metadata)
        .toEqual({ userId: 'first' });
    }
  });

  test("the Next.js handler completes only the caller's own upload", async () => {
    await project.write(
      'next.ts',
      `
      import { POST } from './app/api/uploads/[[...step]]/route';
      const post = (path, user, body) =>
        POST(new Request('http://localhost/api/uploads' + path, { method: 'POST', headers: { 'x-user': user }, body: JSON.stringify(body) }));
      const { uploadId, uploadUrl } = await (await post('', 'first', { filename: 'a.txt', size: 5 })).json();
      await fetch(uploadUrl, { method: 'PUT', body: 'hello' });
      for (const user of ['second', 'first']) console.log(String((await post('/complete', user, { uploadId })).status));`,
    );
    expect(await project.sh(`node ${await compile('next.ts', 'next.mjs')}`)).toBe('404\n200\n');
  });
});
