import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  PHONE,
  useBrowser,
} from '../support/browser.ts';
import { type Dashboard, newOwner, signIn } from '../support/dashboard.ts';
import { freePort } from '../support/services/free-port.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { startStowage, useStowage } from '../support/stowage.ts';

const RUNNERS = [
  { language: 'curl', file: 'upload.sh', program: 'sh' },
  { language: 'Node.js', file: 'upload.mjs', program: process.execPath },
  { language: 'Python', file: 'upload.py', program: 'python3' },
];

describe.skipIf(!hasBrowser)('the overview and the frame around it', () => {
  const stowage = useStowage();
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  test.skipIf(!hasPrograms('curl', 'python3'))(
    'each snippet of the guide uploads a file, run as shown',
    async () => {
      const page = await openPage({ session: owner.session });
      await page.goto(stowage.url);
      await page.getByRole('button', { name: 'Create a key' }).click();
      const exportKey = await page.getByText('export STOWAGE_API_KEY=').innerText();
      await page.getByText('Waiting for a file').waitFor();
      await expectAccessibleEverywhere(page, 'overview-guide');

      for (const { language, file, program } of RUNNERS) {
        await page.getByRole('tab', { name: language }).click();
        const path = join(stowage.scratch, file);
        await writeFile(
          path,
          await page.getByRole('tabpanel', { name: language }).locator('code').innerText(),
        );
        const { stdout } = await promisify(execFile)('sh', ['-c', `${exportKey}; "$0" "$1"`, program, path]);
        expect(stdout, language).toContain('processing');
      }
      await page.getByText('A file arrived').waitFor();
      await page.getByText('3 in the last 30 days').waitFor();
      await page.getByRole('button', { name: 'Hide the guide' }).click();
      await page.getByRole('button', { name: 'Upload guide' }).waitFor();
      await expectAccessibleEverywhere(page, 'overview');
    },
  );

  test('it warns until ClamAV and SMTP are set, and shows how to set them', async () => {
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl());
    await page.getByText('it is not an antivirus').waitFor();
    await page.getByText('Mail is not being sent').waitFor();
    await page.getByRole('button', { name: 'Connect ClamAV' }).click();
    await page.getByRole('dialog').getByText('STOWAGE_CLAMD=').waitFor();
    await expectAccessible(page);

    const env = {
      STOWAGE_CLAMD: `unix:${stowage.scratch}/clamd.sock`,
      STOWAGE_SMTP_URL: `smtp://127.0.0.1:${await freePort()}`,
    };
    const configured = await newOwner(await startStowage({ env }));
    const other = await openPage({ session: configured.session });
    await other.goto(configured.pageUrl());
    await other.getByText('Uploads this month').waitFor();
    expect(await other.getByText(/antivirus|SMTP/).count()).toBe(0);
  });

  test('a viewer sees the figures and no button', async () => {
    const viewer = await owner.addMember('viewer');
    const page = await openPage({ session: viewer.session });
    await page.goto(viewer.pageUrl());
    await page.getByText('Uploads this month').waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    await page.getByRole('button', { name: 'Switch workspace' }).click();
    await page.getByRole('menuitemradio', { name: 'My workspace' }).waitFor();
    expect(await page.getByRole('menuitem', { name: 'New workspace' }).count()).toBe(0);
  });

  test('the keyboard skips to the content and picks a theme, which is remembered', async () => {
    const page = await openPage({ session: owner.session });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await page.goto(owner.pageUrl());
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect.poll(() => page.evaluate(() => document.activeElement?.tagName)).toBe('MAIN');

    const light = await background();
    await page.getByRole('button', { name: 'User menu' }).press('Enter');
    await expectAccessible(page);
    await page.getByRole('menuitemradio', { name: 'Dark' }).press('Enter');
    await expect.poll(background).not.toBe(light);
    await page.reload();
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    expect(await background()).not.toBe(light);
  });

  test('on a phone the navigation is a drawer, which closes on a choice', async () => {
    const page = await openPage({ session: owner.session, viewport: PHONE });
    await page.goto(owner.pageUrl('/no-such-page'));
    await page.getByRole('heading', { name: 'Page not found' }).waitFor();
    await page.getByRole('button', { name: 'Open navigation' }).click();
    await expectAccessibleEverywhere(page, 'drawer');
    await page.getByRole('link', { name: 'Projects' }).click();
    await page.getByRole('heading', { name: 'Projects' }).waitFor();
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  test('a session that ends leads to sign-in, which is told the way back', async () => {
    const cookie = await signIn(stowage.url, owner.email);
    const page = await openPage({ session: { url: stowage.url, cookie } });
    await page.goto(owner.pageUrl('/projects'));
    await page.getByRole('table').waitFor();
    await owner.api('POST', '/auth/sign-out', {}, { cookie });
    await page.getByRole('link', { name: 'Plan and usage' }).click();
    await page.waitForURL(/\/sign-in/);
    expect(new URL(page.url()).searchParams.get('redirect')).toBe(`/w/${owner.workspaceId}/usage`);
  });
});
