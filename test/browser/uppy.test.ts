import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasBrowser, useBrowser } from '../support/browser.ts';
import type { Client } from '../support/client.ts';
import { newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { textOfSize } from './intake-page-support.ts';

const HTML =
  '<!doctype html><input type="file"><output></output><script type="module" src="/page.js"></script>';

/** An application on an origin of its own: its page, and the two routes that hold the API key. */
async function startApplication(client: Client) {
  const entry = fileURLToPath(new URL('uppy-page.js', import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: 'esm', write: false });
  const server = createServer(async (request, response) => {
    const answer = (type: string, body: string) =>
      response.writeHead(200, { 'content-type': type }).end(body);
    if (request.url === '/page.js') return answer('text/javascript', outputFiles[0].text);
    if (request.method === 'GET') return answer('text/html', HTML);
    const sent = (await json(request)) as Record<string, string>;
    const reply = await (request.url === '/session'
      ? client.createSession(sent)
      : client.complete(sent.uploadId));
    answer('application/json', JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe.skipIf(!hasBrowser)('Uppy', () => {
  const stowage = useStowage();
  const openPage = useBrowser();

  it('uploads by tus from another origin, in chunks', async () => {
    const owner = await newOwner(stowage);
    const origin = await startApplication(owner.client);
    expect((await owner.patch(`/projects/${owner.projectId}`, { uploadCorsOrigins: [origin] })).status).toBe(
      200,
    );

    const page = await openPage();
    const patches: string[] = [];
    page.on(
      'request',
      (request) => request.method() === 'PATCH' && patches.push(request.headers()['upload-offset']),
    );
    await page.goto(origin);
    const file = textOfSize('ledger.txt', 2.5 * 1024 ** 2);
    await page.locator('input').setInputFiles({ ...file, mimeType: 'text/plain' });
    const uploadId = await page.locator('output:not(:empty)').innerText();
    expect(uploadId).toMatch(/^[\da-f-]{36}$/);
    expect(patches).toEqual(['0', '1048576', '2097152']);

    const { session } = await owner.client.settled(uploadId);
    const { body } = await owner.client.get(`/files/${session.fileId}`);
    expect(body.file).toMatchObject({ name: 'ledger.txt', status: 'COMPLETED', sha256: sha256(file.buffer) });
  });
});
