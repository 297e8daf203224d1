// The tests of one browser build on one another: the first signs in.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { greenPdf, greenPixels } from '../fixtures/green.ts';
import { send } from '../support/client.ts';
import { type Dashboard, newOwner, PASSWORD } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, sha256 } from '../support/values.ts';
import { launch } from './webdriver.ts';

/** One goes by PUT, and one by tus. */
const FILES = {
  'Grüße.pdf': Buffer.from(greenPdf()),
  'large.txt': Buffer.alloc(20 * MIB, 'a line of text\n'),
};

describe.each(['Firefox', 'WebKit'] as const)('%s', (engine) => {
  const stowage = useStowage();
  let browser: Awaited<ReturnType<typeof launch>>;
  let owner: Dashboard;

  beforeAll(async () => {
    [browser, owner] = await Promise.all([launch(engine), newOwner(stowage)]);
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(stowage.scratch, name), content);
  });
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    const folder = process.env.STOWAGE_SCREENSHOTS_DIR;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${engine}-${task.name.replace(/\W+/g, '-')}.png`),
      await browser.screenshot(),
    );
  });

  const pickFiles = (input: string) =>
    browser.type(
      input,
      Object.keys(FILES)
        .map((name) => join(stowage.scratch, name))
        .join('\n'),
    );

  async function expectStored(files: { fileId: string }[]) {
    const stored = files.map(async ({ fileId }) => {
      const { file } = (await owner.client.get(`/files/${fileId}`)).body;
      const { access } = (await owner.client.get(`/files/${fileId}/access`)).body;
      return [file.name, sha256((await send(access.url)).bytes)];
    });
    const wanted = Object.entries(FILES).map(([name, content]) => [name, sha256(content)]);
    expect((await Promise.all(stored)).sort()).toEqual(wanted);
  }

  const filesSentBy = (via: string) =>
    stowage.sql(`select id as fileId from files where uploaded_via = '${via}'`);
  const expectGreenOnScreen = () =>
    expect
      .poll(async () => greenPixels(await browser.screenshot()), { interval: 1000 })
      .toBeGreaterThan(20_000);

  test('signs in, and arrives at the page that was asked for', async () => {
    await browser.open(owner.pageUrl('/files'));
    await browser.type('input[name=email]', owner.email);
    await browser.type('input[type=password]', PASSWORD);
    await browser.click('button[type=submit]');
    await expect.poll(browser.url).toContain(owner.pageUrl('/files'));
  });

  test('uploads a small and a large file', async () => {
    await pickFiles('input[aria-label="Files to upload"]:enabled');
    await expect.poll(() => filesSentBy('dashboard')).toHaveLength(2);
    await expectStored(await filesSentBy('dashboard'));
  });

  test('shows a PDF in the preview', async () => {
    await browser.click('//a[contains(., "Grüße")]');
    await expectGreenOnScreen();
  });

  test('shows a PDF at its own URL', async () => {
    await browser.open((await owner.client.upload('own.pdf', greenPdf())).file.url);
    await expectGreenOnScreen();
  });

  test('sends files through an intake', async () => {
    const intake = await activeIntake(owner);
    await browser.open(intake.data.url);
    await pickFiles('input[type=file]:not([capture])');
    await expect.poll(async () => (await browser.text()).match(/^Ready$/gm)?.length).toBe(2);
    await browser.click('//button[contains(., "Send")]');
    await expect.poll(browser.text).toContain('2 files sent');
    expect(await intake.items('/submissions')).toMatchObject([{ status: 'submitted' }]);
    await expectStored(await filesSentBy('intake'));
  });
});
