import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, expect } from 'vitest';
import { type PageOptions, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { useStowage } from '../support/stowage.ts';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const item = (page: Page, name: string) =>
  page.locator('[data-item]').getByRole('link', { name, exact: true });
export const expectItems = (page: Page, names: string[]) =>
  expect.poll(() => page.locator('[data-item] a').allTextContents()).toEqual(names);

export async function choose(page: Page, menu: string, entry: string) {
  await button(page, menu).click();
  await page.getByRole('menu').getByText(entry, { exact: true }).click();
  await page.getByRole('menu').waitFor({ state: 'detached' });
}

export async function submit(page: Page, label: string) {
  const dialog = page.getByRole('dialog').filter({ has: page.locator('form') });
  await dialog.getByRole('button', { name: label, exact: true }).click();
  await dialog.waitFor({ state: 'detached' });
}

/** A server, an owner and a browser for the enclosing `describe`. `open` shows a new project that holds these files. */
export function useFilesPage(env?: Record<string, string>) {
  const stowage = useStowage({ movableClock: true, env });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  async function open(
    files: string[] | Record<string, Buffer | string> = [],
    {
      query = '&sort=name',
      member = owner,
      ...options
    }: PageOptions & { query?: string; member?: Dashboard } = {},
  ) {
    const library = await Library.create(owner, 'Website');
    for (const [path, content] of Array.isArray(files)
      ? files.map((path) => [path, 'hello'] as const)
      : Object.entries(files)) {
      await library.upload(path, content);
    }
    const page = await openPage({ session: member.session, ...options });
    await page.goto(owner.pageUrl(`/files?projectId=${library.projectId}${query}`));
    await page.getByRole('searchbox').waitFor();
    return { page, library };
  }

  function onDisk(files: Record<string, Buffer | string>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(stowage.scratch, path)), { recursive: true });
      writeFileSync(join(stowage.scratch, path), content);
    }
    return (path: string) => join(stowage.scratch, path);
  }

  return { stowage, open, onDisk, owner: () => owner };
}
