import { describe, expect, test } from 'vitest';
import { expectAccessible, hasBrowser, PHONE, useBrowser } from '../support/browser.ts';
import { useStowage } from '../support/stowage.ts';

describe.skipIf(!hasBrowser)('the reference page', () => {
  const server = useStowage();
  const openPage = useBrowser();

  // The page fixture fails the test on anything that the content security policy blocks.
  test('says where to get a key, finds a route and sends it, with no other host', async () => {
    const { apiKey, projectId } = server.first;
    const page = await openPage();
    const foreign: string[] = [];
    await page.route(
      ({ origin }) => origin !== server.url,
      (route) => {
        foreign.push(route.request().url());
        return route.abort();
      },
    );
    await page.goto(`${server.url}/docs`);
    await page.getByText('stowage keys create').waitFor();
    await expectAccessible(page);

    await page.locator('button', { hasText: 'Open Search' }).first().click();
    await page.getByLabel('Enter search query').fill('whoami');
    await page.getByRole('option', { name: 'Path: /api/v1/public/whoami' }).first().click();
    await page.locator('button', { hasText: '(get /api/v1/public/whoami)' }).click();
    const client = page.locator('[aria-label="API Client"]');
    await client.getByLabel('Bearer Token').fill(apiKey);
    await client.getByRole('button', { name: /^Send get request/ }).click();
    await client.getByText(projectId).waitFor();

    await page.setViewportSize(PHONE);
    await expect.poll(() => page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(apiKey);
    expect(foreign).toEqual([]);
  });
});
