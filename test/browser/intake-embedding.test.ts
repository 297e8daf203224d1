import { beforeAll, describe, expect, it } from 'vitest';
import {
  expectAccessible,
  expectAccessibleEverywhere,
  hasBrowser,
  pageProblems,
} from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { file, startSite } from '../support/site.ts';
import { useStowage } from '../support/stowage.ts';
import { button, useDashboardPages } from './intake-dashboard-support.ts';
import { pdfNamed, RENTAL_FIELDS } from './intake-page-support.ts';

describe.skipIf(!hasBrowser)("an intake in the owner's site", () => {
  const stowage = useStowage();
  const open = useDashboardPages(() => owner);
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  it("takes files through the dashboard's snippet on a listed site, and shows on no other", async () => {
    const name = 'Papers "for" <b>you</b>';
    const uploadFields = RENTAL_FIELDS.map((field, at) => ({ ...field, required: at === 0 }));
    const intake = await activeIntake(owner, {
      name,
      uploadFields,
      accessMode: 'password',
      password: 'sesame',
    });
    let snippet = '';
    const host = (...exchange: Parameters<ReturnType<typeof file>>) =>
      file(`<!doctype html><h1>Our site</h1>${snippet}<p style="height: 200vh">Footer</p>`, {
        'content-type': 'text/html',
      })(...exchange);
    const [listed, other] = [await startSite(host), await startSite(host)];

    const page = await open(intake.path);
    await button(page, 'Embed').click();
    await page.getByText('No site may embed it yet').waitFor();
    await page.getByLabel('Sites that may embed it').fill(`${listed.url}/contact`);
    await button(page, 'Save sites').click();
    snippet = await page.getByRole('dialog').locator('code').innerText();
    await (process.env.STOWAGE_SCREENSHOTS_DIR
      ? expectAccessibleEverywhere(page, 'embed')
      : expectAccessible(page));

    await page.goto(listed.url);
    expect(await page.locator('iframe').getAttribute('title')).toBe(name);
    const frame = page.frameLocator('iframe');
    const fitsItsContent = async () => {
      const inner = await frame.locator('#root').evaluate((root) => root.getBoundingClientRect().height);
      return Math.ceil(inner) === (await page.locator('iframe').boundingBox())?.height;
    };
    await frame.getByLabel('Password', { exact: true }).fill('sesame');
    await expect.poll(fitsItsContent).toBe(true);
    await frame.getByRole('button', { name: 'Continue' }).click();
    await frame.locator('input[type=file]').first().setInputFiles(pdfNamed('passport.pdf'));
    await frame.getByText('Ready', { exact: true }).waitFor();

    await page.reload();
    await frame.getByText('Ready', { exact: true }).waitFor();
    await expect.poll(fitsItsContent).toBe(true);
    await page.evaluate(() => scrollTo(0, 500));
    await frame.getByRole('button', { name: 'Send files' }).click();
    await frame.getByRole('heading', { name: '1 file sent' }).waitFor();
    await expect.poll(fitsItsContent).toBe(true);
    await expect.poll(async () => (await page.locator('iframe').boundingBox())?.y).toBeGreaterThan(-1);
    expect(await intake.items('/submissions')).toMatchObject([{ status: 'submitted' }]);
    expect(pageProblems(page)).toEqual([]);

    await page.goto(other.url);
    await expect.poll(() => pageProblems(page).join()).toContain('frame-ancestors');
    expect(await frame.locator('#root').count()).toBe(0);
    pageProblems(page).length = 0;
  });
});
