import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import sharp from 'sharp';
import { rgbaToThumbHash } from 'thumbhash';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { bundleElement } from '../../sdk/bundle.mjs';
import { createUploadRouter, route, toNodeHandler } from '../../sdk/src/router.ts';
import { eicar } from '../fixtures/index.ts';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { startLossyProxy } from './lossy-proxy.ts';
import { KIB, textOfSize } from './samples.ts';

async function bundle(contents: string, options = {}) {
  const stdin = { contents, resolveDir: '.', loader: 'tsx' };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, jsx: 'automatic', ...options });
  return outputFiles[0].text;
}

test('the dropzone costs under 20 kB gzipped beyond React', async () => {
  const options = { minify: true, format: 'esm', external: ['react'] };
  const script = await bundle(`export { createUploadComponents } from './sdk/src/react.ts'`, options);
  expect(script).toContain('stowage-zone');
  expect(gzipSync(script).length).toBeLessThan(20_000);
});

const file = (name: string, content: string | Buffer = `This is ${name}`) => ({
  name,
  mimeType: '',
  buffer: Buffer.from(content),
});
const picture = (background: string, width = 64, height = 48) =>
  sharp({ create: { width, height, channels: 3, background } })
    .jpeg()
    .toBuffer();
const LONG = file('long.txt', textOfSize(1024 * KIB));

const PLAIN_FORM = `
  <form method="post" action="/sent">
    <fieldset>
      <label for="papers">Papers</label>
      <stowage-uploader id="papers" route="papers" name="papers" input='"first"' required folders camera
        transfer='{"resumableThreshold": 500000, "chunkSize": 400000, "maxRetries": 0}'></stowage-uploader>
    </fieldset>
    <p><button>Send</button> <button type="reset">Reset</button></p>
  </form>`;
const PAGE_STYLES = `:root{color-scheme:light dark;background:Canvas;font-family:system-ui,sans-serif}
  main{display:grid;gap:1em;grid-template-columns:minmax(0,1fr);max-width:34em;margin:2em auto}
  fieldset{min-width:0;margin:0;padding:0;border:0}p button{padding:.4em 1em}
  stowage-uploader{--stowage-accent:#5000a0}stowage-uploader::part(file paused){opacity:.99}`;

describe.skipIf(!hasBrowser)('the upload components', () => {
  const server = useStowage();
  const openPage = useBrowser();
  const scripts = {};
  let render: (props) => string;
  let router: ReturnType<typeof routerFor>;
  let origin: string;

  function routerFor(url: string) {
    const papers = route({
      types: ['image/*', '.txt'],
      maxSize: '12MB',
      maxFiles: 4,
      input: z.string(),
      authorize: ({ input }) => input !== 'stranger' && { input },
      onComplete: ({ file, metadata }) => ({ name: file.name, input: metadata.input }),
      onFail: ({ failure }) => `noted ${failure.kind}`,
      onRemove() {},
    });
    const avatar = route({ types: ['image/*'], maxFiles: 1, authorize: () => ({}), onRemove() {} });
    return createUploadRouter({ papers, avatar }, { url, apiKey: server.first.apiKey });
  }

  const site = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const send = (type: string, body: string) =>
      response.setHeader('content-type', `${type}; charset=utf-8`).end(body);
    const page = (body: string, script: string) =>
      send(
        'text/html',
        `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Site</title>
        <link rel="stylesheet" href="/site.css"><main>${body}</main><footer>End</footer><script src="${script}"></script>`,
      );
    if (pathname === '/api/upload') return toNodeHandler(router)(request, response);
    if (pathname === '/site.css') return send('text/css', PAGE_STYLES);
    if (pathname in scripts) return send('text/javascript', scripts[pathname]);
    if (pathname === '/react')
      return page(render(JSON.parse(searchParams.get('props') ?? '{}')), '/react.js');
    if (pathname === '/element') {
      response.setHeader(
        'content-security-policy',
        "default-src 'self'; connect-src *; img-src 'self' blob:",
      );
      return page(PLAIN_FORM, '/element.js');
    }
    const uploads = await router.readUploads(
      'papers',
      new URLSearchParams(await text(request)).getAll('papers'),
    );
    return send('text/plain', `Received ${uploads.map((upload) => upload.file.name).join()}`);
  });

  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${site.address().port}`;
    await server.json(['projects', 'update', server.first.projectId, '--add-origin', origin]);
    const page = `import { Page } from './test/sdk/components-page.tsx';`;
    scripts['/element.js'] = await bundleElement();
    // React's development build, which reports any difference from what the server rendered.
    scripts['/react.js'] = await bundle(`${page} import { hydrateRoot } from 'react-dom/client';
      const props = JSON.parse(new URLSearchParams(location.search).get('props'));
      hydrateRoot(document.querySelector('main'), <Page {...props} />);`);
    const path = join(server.scratch, 'render.cjs');
    const onServer = `${page} import { renderToString } from 'react-dom/server';
      export const render = (props) => renderToString(<Page {...props} />);`;
    await writeFile(path, await bundle(onServer, { platform: 'node' }));
    ({ render } = createRequire(import.meta.url)(path));
  });
  afterAll(() => site.close().closeAllConnections());

  function fieldOf(page, name: string) {
    const field = page.locator('[part=root]').and(page.getByRole('group', { name }));
    return {
      field,
      pick: (...files) => field.locator('[type=file]').setInputFiles(files),
      press: (label: string) => field.getByRole('button', { name: label }),
      /** Each row as `name: status`. */
      rows: () =>
        expect.poll(async () =>
          (await field.locator('[part=details]').allInnerTexts()).map((row) =>
            row.trim().replace(/\n+/, ': '),
          ),
        ),
    };
  }

  async function visit(path: string, options = {}) {
    const proxy = await startLossyProxy(server.url);
    router = routerFor(proxy.url);
    const page = await openPage(options);
    await page.goto(origin + path);
    await page.getByText('Images, TXT · up to 12 MB · 4 files at most').waitFor();
    const send = page.getByRole('button', { name: 'Send' });
    const objection = () =>
      expect.poll(() =>
        page.evaluate(() => document.querySelector('form :not(fieldset):invalid')?.validationMessage),
      );
    const storedIds = () => proxy.seen(/^POST .*\/session$/).map(({ reply }) => JSON.parse(reply).fileId);
    return { page, proxy, send, objection, storedIds, ...fieldOf(page, 'Papers') };
  }

  const done = (name: string) => expect.stringMatching(new RegExp(`^${name}: Uploaded · `));

  describe.each(['react', 'element'])('%s', (kind) => {
    test('says why a file is refused, and sends the rest with the form once they have arrived', async () => {
      const { page, proxy, field, pick, press, rows, send, objection } = await visit(`/${kind}`);
      await send.click();
      await objection().toBe('Add a file.');

      proxy.next(/^PATCH/, {});
      proxy.next(/^PATCH/, { holdAfter: KIB });
      // A JPEG, whatever its name says.
      const photo = file('harbour.png', await picture('#e8a33d'));
      await pick(photo, file('<b>virus.txt', eicar()), file('setup.exe'), file('empty.txt', ''), LONG);
      await rows().toEqual([
        done('harbour.png'),
        '<b>virus.txt: The virus scan refused this file.',
        'setup.exe: This kind of file is not accepted. Allowed: images, TXT.',
        'empty.txt: This file is empty.',
        expect.stringMatching(/^long.txt: \d+ kB of 1 MB$/),
      ]);
      expect(
        await field.locator('img').evaluate((image) => image.decode().then(() => image.naturalWidth)),
      ).toBe(64);
      await expectAccessibleEverywhere(page, `components-${kind}`);

      await objection().toBe('Wait until the files are uploaded.');
      await send.click();
      await page.locator('form').evaluate((form) => form.toggleAttribute('novalidate'));
      await send.click();
      await press('Dismiss setup.exe').dblclick();
      await rows().toHaveLength(4);
      await press('Cancel long.txt').press('Enter');
      expect(await press('Choose files').evaluate((button) => button.matches(':focus'))).toBe(true);
      await expect.poll(() => proxy.seen(/^(DELETE|POST .*cancel)/)).toHaveLength(1);

      await pick(photo, file('notes.txt'));
      await rows().toEqual(expect.arrayContaining(['harbour.png: Already added', done('notes.txt')]));
      expect(await field.getByRole('status').textContent()).toBe('1 file uploaded.');
      await send.click();
      await page.getByText('Received harbour.jpg,notes.txt').waitFor();
    });

    test('carries on after a reload, and tries a failed file again', async () => {
      const { page, proxy, pick, press, rows, objection, storedIds } = await visit(`/${kind}`);
      proxy.next(/^PATCH/, {});
      proxy.next(/^PATCH/, { holdAfter: KIB });
      await pick(LONG, file('setup.exe'));
      await expect.poll(() => proxy.seen(/^PATCH/)).toHaveLength(2);
      const second = await page.context().newPage();
      await second.goto(page.url());
      await fieldOf(second, 'Papers').rows().toEqual(['long.txt: In another tab']);
      await second.close();

      await page.reload();
      await rows().toEqual(['long.txt: Not finished. Choose it again to carry on.']);
      await objection().toMatch(/^Some files were not uploaded/);
      // Not the proxy's cut, after which Chromium itself sends the request again.
      await page.route(/\/resumable\//, (request) => request.abort(), { times: 1 });
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        press('Choose long.txt again').click(),
      ]);
      await chooser.setFiles(LONG);
      await rows().toEqual(['long.txt: The server could not be reached.']);
      await press('Try long.txt again').dblclick();
      await rows().toEqual([done('long.txt')]);
      expect(proxy.seen(/^PATCH/).filter(({ headers }) => headers['upload-offset'] === '0')).toHaveLength(1);
      expect(storedIds()).toHaveLength(1);
      expect((await router.stowage.getFile(storedIds()[0])).sha256).toBe(sha256(LONG.buffer));

      await page.getByRole('button', { name: 'Reset' }).click();
      await rows().toEqual([]);
      await objection().toBe('Add a file.');
      // A form is also reset after it has been sent.
      await router.stowage.getFile(storedIds()[0]);
    });

    test('takes a dropped folder and a paste, up to the count, and deletes a removed file', async () => {
      const { page, field, press, rows, storedIds } = await visit(`/${kind}`);
      const folder = join(server.scratch, kind, 'trip');
      await mkdir(join(folder, 'day'), { recursive: true });
      for (const name of ['day/a.txt', '.DS_Store']) await writeFile(join(folder, name), name);
      const { x, y } = await field.locator('[part=icon]').boundingBox();
      const devTools = await page.context().newCDPSession(page);
      const drag = (type) =>
        devTools.send('Input.dispatchDragEvent', {
          type,
          x,
          y,
          data: { items: [], files: [folder], dragOperationsMask: 1 },
        });
      await drag('dragEnter');
      await drag('dragOver');
      await field.locator('[part="zone dragging"]').waitFor();
      await drag('drop');
      await rows().toEqual([done('trip/day/a.txt')]);

      await page.evaluate(async () => {
        const canvas = new OffscreenCanvas(8, 8);
        canvas.getContext('2d');
        await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
      });
      await press('Choose files').press('Control+V');
      await rows().toEqual([done('trip/day/a.txt'), done('image.png')]);

      for (const name of ['b.txt', 'c.txt']) await writeFile(join(folder, name), name);
      await writeFile(join(folder, 'day/a.txt'), 'Another text');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        press('Choose a folder').press('Space'),
      ]);
      await chooser.setFiles(folder);
      await rows().toContainEqual(expect.stringMatching(/^trip\/.*: Only 4 files can go here.$/));

      await press('Remove trip/day/a.txt').first().click();
      await expect.poll(async () => (await server.first.get(`/files/${storedIds()[0]}`)).status).toBe(404);
    });
  });

  test('React: callbacks get results once, the hook gives them, and texts and styles can be replaced', async () => {
    const { page, pick, rows, storedIds } = await visit('/react');
    await page.getByLabel('Title').fill('second');
    await pick(file('a.txt'));
    await rows().toEqual([done('a.txt')]);
    await pick(file('b.txt', eicar()));
    await expect.poll(() => page.textContent('#log')).toBe('a.txt for second; malware noted malware');

    await page.getByLabel('Own picker').setInputFiles([file('c.txt'), file('d.exe'), file('e.txt')]);
    await expect.poll(() => page.textContent('#hook')).toBe('1 c.txt,e.txt');

    const avatar = fieldOf(page, 'Avatar');
    await avatar.pick(file('old.jpg', await picture('red')));
    await avatar.rows().toEqual([done('old.jpg')]);
    const old = storedIds().at(-1);
    await avatar.pick(file('new.jpg', 'Not a picture'));
    await avatar.rows().toEqual(['new.jpg: This file is damaged, or is not what its name says.']);
    await router.stowage.getFile(old);

    const polish = fieldOf(page, 'Polish');
    await polish.field.getByText('obrazy i TXT · do 12 MB · 4 pliki').waitFor();
    await polish.pick(file('f.txt'));
    await polish.rows().toEqual(['f.txt: Zaloguj się.']);
    expect(
      await polish.field.locator('[class]').evaluateAll((all) => all.map((one) => one.className)),
    ).toEqual(['mine']);
  });

  test('the element pauses, survives a move, tells of its files, and can be disabled', async () => {
    const { page, proxy, field, pick, press, rows, send } = await visit('/element', {
      viewport: PHONE,
      hasTouch: true,
      isMobile: true,
    });
    await page.evaluate(() =>
      addEventListener('stowage-complete', ({ detail }) => (document.title = JSON.stringify(detail.result))),
    );
    await page.locator('#papers').evaluate((element) => (element.input = 'second'));
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Take a photo').tap()]);
    expect(
      await chooser.element().evaluate((input) => [input.getAttribute('capture'), input.accept]),
    ).toEqual(['environment', 'image/*']);

    proxy.next(/^PATCH/, {});
    proxy.next(/^PATCH/, { holdAfter: KIB });
    await pick({ ...LONG, name: 'film.txt' });
    await expect.poll(() => proxy.seen(/^PATCH/)).toHaveLength(2);
    await press('Pause film.txt').tap();
    await rows().toEqual([expect.stringMatching(/^film.txt: Paused at /)]);
    await expectAccessible(page);
    const styleOf = (part: string) =>
      field.locator(`[part~=${part}]`).evaluate((element) => {
        const { backgroundColor, opacity } = getComputedStyle(element);
        return { backgroundColor, opacity };
      });
    expect(await styleOf('button')).toMatchObject({ backgroundColor: 'rgb(80, 0, 160)' });
    expect(await styleOf('file')).toMatchObject({ opacity: '0.99' });
    await page.locator('fieldset').evaluate((fieldset) => fieldset.append(fieldset.lastElementChild));
    await press('Resume film.txt').press('Enter');
    await expect.poll(() => page.title()).toBe('{"name":"film.txt","input":"second"}');

    await page.locator('fieldset').evaluate((fieldset) => (fieldset.disabled = true));
    expect(await field.locator('button:enabled').count()).toBe(0);
    await send.click();
    await page.getByText(/^Received\s*$/).waitFor();
  });

  test('an image holds its place with a blur until it has loaded', async () => {
    const thumbhash = Buffer.from(rgbaToThumbHash(3, 2, Array(24).fill(200))).toString('base64');
    const { session } = await server.first.upload('harbour.jpg', await picture('teal', 1500, 1000), {
      isPublic: true,
    });
    const { url } = (await server.first.get(`/files/${session.fileId}/access`)).body.access;
    const page = await openPage({ viewport: PHONE });
    const held = [];
    await page.route(/\/v1\/public\//, (request) => held.push(request));
    const props = JSON.stringify({ picture: { url, info: { width: 1500, height: 1000, thumbhash } } });
    await page.goto(`${origin}/react?${new URLSearchParams({ props })}`, { waitUntil: 'commit' });
    await page.locator('[data-alive]').waitFor();
    const image = page.getByAltText('Harbour');
    const background = () => image.evaluate((element) => element.style.backgroundImage);
    const before = await image.boundingBox();
    expect(before.width / before.height).toBeCloseTo(1.5);
    expect(await background()).toContain('data:image/png');
    await expect.poll(() => held).toHaveLength(1);
    expect(held[0].request().url()).toBe(`${url}?width=384`);
    await held[0].continue();
    await expect.poll(background).toBe('');
    expect(await image.boundingBox()).toEqual(before);

    await page.unrouteAll();
    await page.goto(
      `${origin}/react?${new URLSearchParams({ props: JSON.stringify({ picture: { url } }) })}`,
    );
    await image.evaluate((element) => element.decode());
    const unknown = await image.boundingBox();
    expect(unknown.width / unknown.height).toBeCloseTo(1.5, 1);
  });
});
