// Runs the code in the README and the guides, in page order, in a project that has the packed SDK.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { photo } from '../fixtures/scenes.ts';
import { createScratchProject, ROOT, type ScratchProject } from '../sdk/scratch-project.ts';
import { hasBrowser, useBrowser } from '../support/browser.ts';
import { send } from '../support/client.ts';
import { freePort } from '../support/services/free-port.ts';
import { useStowage } from '../support/stowage.ts';
import { codeBlocks } from './code-blocks.ts';

const server = useStowage();
let project: ScratchProject;

beforeAll(async () => {
  const { apiKey, projectId } = server.first;
  // The data directory is for the operator's commands, such as `stowage webhooks`.
  project = await createScratchProject(server, {
    ...server.env,
    STOWAGE_URL: server.url,
    STOWAGE_API_KEY: apiKey,
    STOWAGE_PROJECT_ID: projectId,
    STOWAGE_TOKEN: (await server.arrange(['tokens', 'create', '--role', 'member'])).token,
  });
  // Every guide must hold with more than one project.
  await server.arrange(['projects', 'create', '--name', 'Payroll']);
  await project.borrow(
    'express',
    'zod',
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
  ['docs/first-upload.md', [/"session":/, /\/v1\/files\//, /Saved copy\.txt/, /Deleted/]],
  ['docs/sdk.md', [/100%/, /download=true.* # Notes/]],
  [
    'docs/automation.md',
    [
      /private {2}users\/42\/hello\.txt/,
      /1 saved/,
      /Erased 1 file/,
      /hello\.txt [\da-f]{64}\n0 files are left/,
    ],
  ],
  ['docs/errors-and-limits.md', [/0 UPLOAD_FAILED content_mismatch: /]],
])('%s', async (page, expected) => {
  const printed = await followPage(page);
  for (const pattern of expected) expect(printed).toMatch(pattern);
});

test('docs/images.md', async () => {
  await writeFile(join(project.path, 'photo.jpg'), await photo({ width: 2600, height: 130, located: true }));
  const printed = await followPage('docs/images.md');
  expect(printed).toMatch(/width: 2400,\s+height: 120,.*hasLocation: false/s);
  const sizeAt = async (url: string) => sharp(await (await fetch(url)).arrayBuffer()).metadata();
  expect(await sizeAt(/(\S+) 2400w$/m.exec(printed)[1])).toMatchObject({ width: 2400 });
  expect(await sizeAt(/\S+fit=cover\S+/.exec(printed)[0])).toMatchObject({ width: 96, height: 96 });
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

/** Mounts a page's Next.js route on Express, which costs far less to start. The example's test has Next itself. */
const ROUTE_SERVER = `
  import express from 'express';
  import { toExpressHandler } from 'stowage-sdk/router';
  import { POST } from './app/api/upload/route';
  express().use(express.static('public')).post('/api/upload', toExpressHandler({ handler: POST })).listen(process.env.PORT);`;

describe.skipIf(!hasBrowser)('in a browser', () => {
  const openPage = useBrowser();

  async function openSite(serverFile: string, script: string) {
    await project.write('mount.ts', ROUTE_SERVER);
    await project.write('entry.tsx', script);
    await compile('entry.tsx', 'public/page.js', 'browser');
    await project.write('public/index.html', '<div></div><script type="module" src="page.js"></script>');
    const { url } = await project.serve(await compile(serverFile, 'server.mjs'));
    await server.arrange(['projects', 'update', server.first.projectId, '--add-origin', url]);
    const page = await openPage();
    await page.goto(url);
    return page;
  }

  test('README.md, whose first example is a route and a button', async () => {
    expect(await followPage('README.md')).toContain('"status":"processing"');
    const page = await openSite(
      'mount.ts',
      `import { createRoot } from 'react-dom/client';
      import Page from './app/page';
      createRoot(document.querySelector('div')).render(<Page />);`,
    );
    const logged = page.waitForEvent('console', (message) => message.text().includes('/v1/files/'));
    await page.setInputFiles('input', { name: 'a.png', mimeType: 'image/png', buffer: png() });
    expect((await send((await logged).text())).bytes).toEqual(png());
  });

  test('docs/upload-routes.md, and the web component from the server', async () => {
    await project.write(
      'lib/app.ts',
      `export const currentUser = async (_request: Request) => 'ann';
      export const ownsOrder = async (_userId: string, orderId: string) => orderId === '17';
      export const saveInvoice = async (_orderId: string, _fileId: string) => {};`,
    );
    await followPage('docs/upload-routes.md');
    await followPage('docs/components.md');
    const page = await openSite(
      'mount.ts',
      `import { sendInvoice } from './lib/send-invoice'; Object.assign(window, { sendInvoice });`,
    );
    const sendFor = (order) =>
      page.evaluate(
        `sendInvoice(new File([new Uint8Array([${[...png()]}])], 'a.png'), '${order}').catch((e) => e.message)`,
      );
    expect(await sendFor(18)).toBe('This is not your order.');
    const { id, path } = (await server.first.get(`/files/${await sendFor(17)}`)).body.file;
    expect(path).toBe(`projects/${server.first.projectId}/files/${id}/orders/17/a.png`);

    await page.setContent(`<script type="module" src="${server.url}/sdk/uploader.js"></script>
      <stowage-uploader route="invoice" input='{"orderId": "17"}'></stowage-uploader>`);
    await page.setInputFiles('input', { name: 'b.png', mimeType: 'image/png', buffer: png() });
    await expect
      .poll(() => page.$eval('stowage-uploader', ({ files }) => files[0]?.result))
      .toEqual({ fileId: expect.any(String) });
  });

  test('docs/browser-upload.md', async () => {
    await project.write(
      'lib/auth.ts',
      `export const requireUser = async (request) => request.headers['x-user'] ?? 'first';`,
    );
    await followPage('docs/browser-upload.md');
    const page = await openSite(
      'server.js',
      `import { sendFile } from './lib/send-file';
      import { sendResumably } from './lib/send-resumably';
      import { uppy } from './lib/uppy';
      Object.assign(window, { sendFile, sendResumably, uppy });`,
    );
    const sendAs = (name) => page.evaluate(`sendFile(new File(['x'], '${name}'), () => {}).catch(String)`);
    expect(await sendAs('a.exe')).toContain('supported');
    await page.evaluate(`uppy.addFile({ name: 'b.txt', data: new Blob(['x']) })`);
    const byUppy = await page.evaluate('uppy.upload().then(({ successful }) => successful[0].meta.fileId)');
    for (const fileId of [
      await sendAs('a.txt'),
      byUppy,
      await page.evaluate(`sendResumably(new File(['x'], 'a.txt'))`),
    ]) {
      await expect
        .poll(async () => (await server.first.get(`/files/${fileId}`)).body.file?.metadata)
        .toEqual({ userId: 'first' });
    }

    const post = (url, user, data) => page.request.post(url, { data, headers: { 'x-user': user } });
    const declared = { filename: 'a.txt', size: 5 };
    const { uploadId, uploadUrl } = await (await post(`${page.url()}api/uploads`, 'first', declared)).json();
    await server.first.put(uploadUrl);
    const complete = async (user) =>
      (await post(`${page.url()}api/uploads/complete`, user, { uploadId })).status();
    expect([await complete('second'), await complete('first')]).toEqual([404, 200]);

    const unsure = await project.serve('server.mjs', { STOWAGE_PROJECT_ID: '' });
    const refusal = await (await post(`${unsure.url}/api/uploads`, 'first', declared)).json();
    expect(refusal).toEqual({ error: 'VALIDATION_ERROR', message: 'The upload failed.' });
    await expect.poll(unsure.output).toContain('Payroll');
  });
});
