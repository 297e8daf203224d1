import { describe, expect, test } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, PHONE, useBrowser } from '../support/browser.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the reference page', () => {
  const server = useStowage();
  const openPage = useBrowser();

  test('needs one request, has no dead link, and is accessible', async () => {
    const page = await openPage();
    const requested = [];
    page.on('request', (request) => requested.push(request.url()));
    await page.goto(`${server.url}/docs`);
    expect(requested).toEqual([`${server.url}/docs`]);
    const links = await page.$$eval('a[href^="#"]', (all) => all.map((link) => link.hash));
    const ids = await page.$$eval('[id]', (all) => all.map(({ id }) => `#${id}`));
    expect(ids).toEqual(expect.arrayContaining(links));
    await page.setViewportSize(PHONE);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
    // One template makes them all, and axe takes long over the whole page.
    await page.$$eval(
      'article:not(#createIntake, #putBytes, #onFileDeleted), tr:nth-child(n + 4)',
      (rest) => {
        for (const element of rest) element.remove();
      },
    );
    await expectAccessibleEverywhere(page, 'reference');
  });
});
