import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { createScratchProject, ROOT, type ScratchProject } from '../sdk/scratch-project.ts';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { send } from '../support/client.ts';
import { freePort } from '../support/services/free-port.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('examples/express', () => {
  const server = useStowage();
  const openPage = useBrowser();
  let project: ScratchProject;

  beforeAll(async () => {
    project = await createScratchProject(server, {
      STOWAGE_URL: server.url,
      STOWAGE_API_KEY: server.first.apiKey,
    });
    await project.borrow('express');
    await cp(join(ROOT, 'examples/express'), project.path, {
      recursive: true,
      filter: (path) => !path.endsWith('node_modules'),
    });
  });
  afterAll(() => project?.remove());

  async function uploadInBrowser(url: string) {
    await server.json(['projects', 'update', server.first.projectId, '--add-origin', url]);
    const page = await openPage();
    await page.goto(url);
    await page.setInputFiles('input', [
      { name: '<b>notes.md', mimeType: '', buffer: Buffer.from('# Notes') },
      { name: 'bad.txt', mimeType: 'text/plain', buffer: eicar() },
    ]);
    await page.getByText(/^malware/).waitFor();
    const link = await page.getByRole('link', { name: '<b>notes.md' }).getAttribute('href');
    expect(await (await page.request.get(url + link)).text()).toBe('# Notes');
    return { page, link };
  }

  test("uploads, and keeps each visitor out of another's uploads", async () => {
    const { url } = await project.serve('server.js');
    const { page, link } = await uploadInBrowser(url);
    await expectAccessibleEverywhere(page, 'example');
    const complete = url + link.replace(/file$/, 'complete');
    expect((await page.request.post(complete)).status()).toBe(202);
    expect((await send(complete, { method: 'POST' })).status).toBe(404);
    expect((await send(url + link)).status).toBe(404);
  });

  test('learns the verdicts from signed webhooks, and refuses an unsigned one', async () => {
    const PORT = `${await freePort()}`;
    const endpoint = `http://127.0.0.1:${PORT}/webhooks/stowage`;
    const { secret } = await server.json([
      'webhooks',
      'create',
      '--url',
      endpoint,
      '--event',
      'file.uploaded',
      '--event',
      'upload.failed',
    ]);
    await uploadInBrowser((await project.serve('server.js', { PORT, STOWAGE_WEBHOOK_SECRET: secret })).url);
    const unsigned = await send(endpoint, {
      method: 'POST',
      body: '{}',
      headers: { 'content-type': 'application/json' },
    });
    expect([unsigned.status, unsigned.body.error]).toEqual([400, 'INVALID_SIGNATURE']);
  });
});
