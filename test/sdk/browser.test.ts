import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Stowage } from '../../sdk/src/index.ts';
import { hasBrowser, pageProblems, useBrowser } from '../support/browser.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { startLossyProxy } from './lossy-proxy.ts';
import { KIB, textOfSize } from './samples.ts';

async function bundle(names: string) {
  const stdin = { contents: `export { ${names} } from './sdk/src/browser.ts'`, resolveDir: '.' };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, write: false, globalName: 'sdk' });
  return outputFiles[0].text;
}

test('the browser part is small, and a page pays only for what it imports', async () => {
  expect(gzipSync(await bundle('uploadFile, postJson')).length).toBeLessThan(5 * KIB);
  expect(gzipSync(await bundle('UploadQueue, postJson')).length).toBeLessThan(9 * KIB);
  expect(await bundle('contentTypeOf')).not.toContain('XMLHttpRequest');
});

describe.skipIf(!hasBrowser)('uploadFile, from another origin', () => {
  const server = useStowage({ movableClock: true });
  const openPage = useBrowser();
  const site = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<input type="file">'),
  );
  const bytes = textOfSize(1024 * KIB);
  const RESUMABLY = { resumableThreshold: 0, chunkSize: 400 * KIB };
  let origin: string;
  let script: string;

  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${site.address().port}`;
    await server.json(['projects', 'update', server.first.projectId, '--add-origin', origin]);
    script = `${await bundle('uploadFile')}; window.sdk = sdk;`;
  });
  afterAll(() => site.close().closeAllConnections());

  /** The test plays the application's server, through functions that the page can call. */
  async function setUp(url = origin) {
    const proxy = await startLossyProxy(server.url);
    const api = new Stowage({ url: proxy.url, apiKey: server.first.apiKey });
    const path = join(server.scratch, 'NOTES.MD');
    await writeFile(path, bytes);
    const sessions = [];
    const page = await openPage();
    await page.addInitScript(script);
    await page.exposeFunction(
      'create',
      async (file) => sessions[sessions.push(await api.createSession(file)) - 1],
    );
    await page.exposeFunction('complete', ({ uploadId }) => api.completeUpload(uploadId));
    await page.exposeFunction('cancel', ({ uploadId }) => api.cancelSession(uploadId));
    const load = async () => {
      await page.goto(url);
      await page.setInputFiles('input', path);
    };
    await load();
    const upload = (options = {}) =>
      page.evaluate((given) => {
        Object.assign(window, { control: new AbortController(), fractions: [], notices: [] });
        const hooks = {
          createSession: (file) => create(file),
          complete: (session) => complete(session),
          cancel: (session) => cancel(session),
          onProgress: ({ fraction }) => fractions.push(fraction),
          onRetry: (notice) => notices.push(notice),
          signal: control.signal,
        };
        const file = document.querySelector('input').files[0];
        return sdk
          .uploadFile(file, { ...hooks, ...given })
          .catch(({ name, code, message }) => ({ name, code, message }));
      }, options);
    const expectStored = async (result) => {
      expect(result).toHaveProperty('uploadId');
      const { fileId } = await api.waitUntilReady(result.uploadId);
      expect(await api.getFile(fileId)).toMatchObject({ mimeType: 'text/markdown', sha256: sha256(bytes) });
    };
    return { page, proxy, path, sessions, load, upload, expectStored };
  }

  test('sends a small file by PUT, with progress and the type of its extension', async () => {
    const { page, proxy, upload, expectStored } = await setUp();
    await expectStored(await upload());
    expect(proxy.seen(/^PUT/).map(({ headers }) => headers['content-type'])).toEqual(['text/markdown']);
    expect(await page.evaluate('fractions.at(-1)')).toBe(1);
  });

  test('waits while offline, without using up its retries', async () => {
    const { page, upload, expectStored } = await setUp();
    await page.context().setOffline(true);
    const result = upload({ maxRetries: 1 });
    await page.waitForFunction('window.notices?.[0]?.offline');
    await page.context().setOffline(false);
    await expectStored(await result);
  });

  test('resumes a large file after a cut', async () => {
    const { proxy, sessions, upload, expectStored } = await setUp();
    proxy.next(/^PATCH/, {});
    proxy.next(/^PATCH/, { cutAfter: 100 * KIB });
    await expectStored(await upload(RESUMABLY));
    expect(proxy.seen(/^PATCH/).filter(({ headers }) => headers['upload-offset'] === '0')).toHaveLength(1);
    expect(sessions).toHaveLength(1);
  });

  test('resumes a saved session after a reload, and does not repeat a finished one', async () => {
    const { proxy, sessions, load, upload, expectStored } = await setUp();
    proxy.next(/^PATCH/, {});
    proxy.next(/^PATCH/, { holdAfter: KIB });
    const interrupted = upload(RESUMABLY).catch(() => 'left the page');
    await expect.poll(() => proxy.seen(/^PATCH/)).toHaveLength(2);
    await load();
    await interrupted;
    const [session] = sessions;
    await expectStored(await upload({ ...RESUMABLY, session }));
    expect(proxy.seen(/^PATCH/).filter(({ headers }) => headers['upload-offset'] === '0')).toHaveLength(1);
    for (const options of [RESUMABLY, {}]) expect(await upload({ ...options, session })).toEqual(session);
    expect(sessions).toHaveLength(1);
  });

  test('makes a new session when the device slept through the first', async () => {
    const { proxy, sessions, upload, expectStored } = await setUp();
    proxy.next(/^PUT/, { before: () => server.advanceClock(301_000) });
    await expectStored(await upload());
    expect(sessions).toHaveLength(2);
    await expectStored(await upload({ ...RESUMABLY, session: sessions[0] }));
    expect(sessions).toHaveLength(3);
  });

  test('cancels on abort, and starts again if given that session', async () => {
    const { page, proxy, sessions, upload, expectStored } = await setUp();
    proxy.next(/^PUT/, { holdAfter: KIB, before: () => page.evaluate('control.abort()') });
    expect(await upload()).toMatchObject({ name: 'AbortError' });
    expect(await server.first.status(sessions[0].uploadId)).toBe('CANCELLED');
    await expectStored(await upload({ session: sessions[0] }));
  });

  test("explains a proxy's 413, and does not retry it", async () => {
    const { proxy, upload } = await setUp();
    const headers = { 'content-type': 'text/html', 'access-control-allow-origin': '*' };
    proxy.next(/^PUT/, { answer: { status: 413, headers, body: '<h1>413</h1>' } });
    expect(await upload()).toMatchObject({
      code: 'PAYLOAD_TOO_LARGE',
      message: expect.stringContaining('proxy'),
    });
    expect(proxy.seen(/^PUT/)).toHaveLength(1);
  });

  test('tells an origin that is not allowed from a file that has gone', async () => {
    const stranger = origin.replace('127.0.0.1', 'localhost');
    const outsider = await setUp(stranger);
    const refused = await outsider.upload({ maxRetries: 0 });
    await expect.poll(() => pageProblems(outsider.page)).toEqual([expect.stringContaining('CORS')]);
    pageProblems(outsider.page).pop();
    expect(refused).toMatchObject({ code: 'NETWORK_ERROR', message: expect.stringContaining(stranger) });
    const { proxy, path, upload } = await setUp();
    proxy.next(/^POST .*session/, { before: () => rm(path) });
    expect(await upload()).toMatchObject({ code: 'UNREADABLE_FILE' });
  });
});
