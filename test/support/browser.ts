import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { AxeResults } from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { hasPrograms, requireProgram } from './services/programs.ts';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

/** For `describe.skipIf(!hasBrowser)`. */
export const hasBrowser = hasPrograms('chromium', 'chromium-headless-shell');

const problemsByPage = new WeakMap<Page, string[]>();

interface BrowserOptions {
  /** The whole browser, which can show a PDF. The headless shell draws pages alike, and costs far less. */
  withPdfViewer?: boolean;
}

export function launchBrowser({ withPdfViewer }: BrowserOptions = {}) {
  return chromium.launch({
    executablePath: requireProgram(withPdfViewer ? 'chromium' : 'chromium-headless-shell'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

export interface PageOptions extends BrowserContextOptions {
  /** A Cookie header and the origin it is for, to start signed in. */
  session?: { url: string; cookie: string };
}

/** A page with its own cookies, which records exceptions, console errors and CSP violations. */
export async function newPage(browser: Browser, { session, ...options }: PageOptions = {}) {
  const context = await browser.newContext({
    viewport: DESKTOP,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(45_000);
  if (session) {
    const pairs = session.cookie.split(/;\s*/).map((pair) => pair.split(/=(.*)/s));
    await context.addCookies(pairs.map(([name, value]) => ({ name, value, url: session.url })));
  }
  const page = await context.newPage();
  const problems: string[] = [];
  problemsByPage.set(page, problems);
  page.on('pageerror', (error) => problems.push(`Exception: ${error.message}`));
  page.on('console', (message) => {
    // Chromium logs every refused request, and tests provoke those on purpose.
    const expected = /^Failed to load resource: (?!.*status of 500)/.test(message.text());
    if (message.type() === 'error' && !expected) problems.push(message.text());
  });
  await page.addInitScript(() =>
    document.addEventListener('securitypolicyviolation', (event) =>
      console.error(`CSP violation: ${event.violatedDirective} blocked ${event.blockedURI}`),
    ),
  );
  return page;
}

export function pageProblems(page: Page) {
  return problemsByPage.get(page) ?? [];
}

/**
 * One browser for the enclosing `describe`. It returns a function that opens a page for the running test,
 * which fails if that page recorded a problem.
 */
export function useBrowser(browserOptions?: BrowserOptions) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(browserOptions);
  });
  afterAll(() => browser?.close());
  return async (options?: PageOptions) => {
    const page = await newPage(browser, options);
    onTestFinished(async () => {
      const problems = [...pageProblems(page)];
      await page.context().close();
      expect(problems).toEqual([]);
    });
    return page;
  };
}

/** Waits until nothing is loading or fading, since contrast is measured on what is painted. */
async function settle(page: Page) {
  await page.locator('[aria-busy="true"]').first().waitFor({ state: 'hidden' });
  await page.evaluate(async () => {
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    const finite = document.getAnimations().filter((a) => a.effect?.getTiming().iterations !== Infinity);
    await Promise.allSettled(finite.map((animation) => animation.finished));
  });
}

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
// A finding has the impact of its rule, so the lesser rules need not run.
const RUN_AXE = `axe.run({
  rules: Object.fromEntries(
    axe._audit.rules
      .filter(({ impact }) => impact === 'minor' || impact === 'moderate')
      .map(({ id }) => [id, { enabled: false }]),
  ),
  resultTypes: ['violations'], iframes: false, preload: false,
}).then(({ violations }) => violations)`;

/** No serious or critical axe finding, and no sideways scrolling. */
export async function expectAccessible(page: Page, label = page.url()) {
  await settle(page);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE_SOURCE);
  const violations = await page.evaluate<AxeResults['violations']>(RUN_AXE);
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(findings, `axe findings on ${label}`).toEqual([]);
  const overflow = await page.evaluate(() => {
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
  });
  expect(overflow, `pixels of sideways scrolling on ${label}`).toBe(0);
}

/**
 * `expectAccessible` at desktop and phone width, in light and dark.
 * With STOWAGE_SCREENSHOTS_DIR set, it also saves `<name>-<desktop|phone>-<light|dark>.png` there.
 */
export async function expectAccessibleEverywhere(page: Page, name: string) {
  const original = page.viewportSize() ?? DESKTOP;
  const folder = process.env.STOWAGE_SCREENSHOTS_DIR;
  if (folder) mkdirSync(folder, { recursive: true });
  for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ['light', 'dark'] as const) {
      const label = `${name}-${device}-${colorScheme}`;
      await page.emulateMedia({ colorScheme });
      if (folder) {
        await settle(page);
        await page.evaluate(() => window.scrollTo(0, 0));
        await page.screenshot({ path: join(folder, `${label}.png`), fullPage: true, caret: 'initial' });
      }
      await expectAccessible(page, label);
    }
  }
  await page.setViewportSize(original);
  await page.emulateMedia({ colorScheme: 'light' });
}
