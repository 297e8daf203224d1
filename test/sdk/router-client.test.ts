import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createUploadRouter, route, toNodeHandler } from '../../sdk/src/router.ts';
import { eicar } from '../fixtures/index.ts';
import { hasBrowser, pageProblems, useBrowser } from '../support/browser.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)("a route's client in a page", () => {
  const server = useStowage();
  const openPage = useBrowser();
  const site = createServer();
  let origin: string;
  let script: string;
  let isDatabaseDown = false;

  beforeAll(async () => {
    const notes = route({
      types: ['.txt'],
      maxFiles: 2,
      authorize: ({ request }) => ({ userId: request.headers.get('x-user') }),
      onComplete({ file, metadata }) {
        if (isDatabaseDown) throw new Error('The database is down.');
        return `${file.name} of ${metadata.userId}`;
      },
      onFail: ({ failure }) => `Sorry: ${failure.kind}`,
    });
    const { apiKey, projectId } = server.first;
    const handle = toNodeHandler(createUploadRouter({ notes }, { url: server.url, apiKey, onError() {} }));
    site.on('request', (request, response) =>
      request.url === '/api/upload' ? handle(request, response) : response.end(),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${site.address().port}`;
    await server.arrange(['projects', 'update', projectId, '--add-origin', origin]);
    const contents = `
      import { createUploadClient } from './sdk/src/browser.ts';
      window.uploads = createUploadClient({ headers: async () => ({ 'x-user': 'ann' }) });`;
    script = (await build({ stdin: { contents, resolveDir: '.' }, bundle: true, write: false }))
      .outputFiles[0].text;
  });
  afterAll(() => site.close().closeAllConnections());

  async function open() {
    const page = await openPage();
    await page.addInitScript(script);
    await page.goto(origin);
    return page;
  }

  test("upload gives onComplete's result, rejects with onFail's, and can be aborted", async () => {
    expect(script).not.toContain('STOWAGE_API_KEY');
    const page = await open();
    const upload = (name, text) =>
      page.evaluate(
        ([filename, content]) =>
          uploads
            .upload('notes', new Blob([content]), {
              filename,
              onProgress: (progress) => Object.assign(window, { progress }),
            })
            .catch((error) => [
              uploads.isFailure('notes', error),
              error.code,
              error.kind,
              error.result ?? error.message,
            ]),
        [name, text],
      );
    expect(await upload('a.txt', 'hello')).toBe('a.txt of ann');
    expect(await page.evaluate('progress')).toEqual({ loaded: 5, total: 5, fraction: 1 });
    expect(await upload('bad.txt', `${eicar()}`)).toEqual([
      true,
      'UPLOAD_FAILED',
      'malware',
      'Sorry: malware',
    ]);
    expect(await upload('a.pdf', 'x')).toEqual([
      true,
      'VALIDATION_ERROR',
      undefined,
      'Only TXT files are accepted.',
    ]);

    await page.route('**/v1/upload/**', () => page.evaluate(`control.abort('stopped')`));
    const aborted = await page.evaluate(`
      window.control = new AbortController();
      uploads.upload('notes', new File(['x'], 'b.txt'), { signal: control.signal }).catch(String)`);
    expect(aborted).toBe('stopped');
    await expect
      .poll(() => server.sql(`select id from upload_sessions where status = 'CANCELLED'`))
      .toHaveLength(1);
  });

  test('a queue holds to the rules, and runs a failed onComplete again without sending the file again', async () => {
    const page = await open();
    const items = () => page.evaluate('queue.getItems().map((item) => item.result ?? item.error?.message)');
    let puts = 0;
    page.on('request', (request) => request.method() === 'PUT' && puts++);
    isDatabaseDown = true;
    await page.evaluate(async () => {
      window.queue = await uploads.queue('notes');
      queue.add(
        ['a.txt', 'b.pdf', 'c.txt', 'd.txt'].map((name) => ({ file: new File(['x'], name), target: {} })),
      );
    });
    const failed = 'The upload failed because of a problem on the server.';
    const [wrongType, tooMany] = [
      'Only TXT files are accepted.',
      'There are too many files. The limit is 2.',
    ];
    await expect.poll(items).toEqual([failed, wrongType, failed, tooMany]);
    isDatabaseDown = false;
    await page.evaluate('queue.resume(queue.getItems().map(({ id }) => id))');
    await expect.poll(items).toEqual(['a.txt of ann', wrongType, 'c.txt of ann', tooMany]);
    expect(puts).toBe(2);
    expect(pageProblems(page).splice(0)).toEqual(Array(2).fill(expect.stringContaining('status of 500')));
  });
});
