import { buffer } from 'node:stream/consumers';
import type { Locator, Page } from 'playwright-core';
import { useBrowser } from '../support/browser.ts';
import type { Dashboard } from '../support/dashboard.ts';

/** As `useBrowser`, but opens a page of the dashboard, signed in as the owner unless somebody else is named. */
export function useDashboardPages(owner: () => Dashboard) {
  const openPage = useBrowser();
  return async (path: string, as = owner(), options = {}) => {
    const page = await openPage({ session: as.session, ...options });
    await page.goto(as.pageUrl(path));
    return page;
  };
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string) =>
  page.getByRole('main').getByRole('link', { name, exact: true });
export const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });
export const status = (page: Page, text: string) =>
  page.getByRole('main').getByText(text, { exact: true }).waitFor();

export async function choose(page: Page, menu: string, name: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name }).click();
}

export async function download(page: Page, control: Locator) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return buffer(await file.createReadStream());
}
