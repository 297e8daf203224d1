/** A visitor who picks, reloads, opens tabs and loses the network at random, and then sends. */
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { type Cdn, useCdn } from './intake-page-cdn.ts';
import {
  fileOf,
  IntakePage,
  pdfNamed,
  photoNamed,
  type TestFile,
  textOfSize,
} from './intake-page-support.ts';

const FIELDS = [
  { label: 'Few', maxFiles: 3, required: false },
  { label: 'Many', maxFiles: 10, required: false },
  { label: 'Last', maxFiles: 1 },
];
const FILES = [
  ...['a.pdf', 'b.pdf', 'c.pdf'].map(pdfNamed),
  photoNamed('image.jpg', 'one'),
  photoNamed('image.jpg', 'another'),
  textOfSize('large.txt', 1200 * 1024),
  fileOf('setup.exe', 'refused'),
];

const field = fc.constantFrom('Few', 'Many');
const step = fc.record({
  action: fc.constantFrom(
    ...['pick', 'pick', 'pick', 'pick again', 'pick again', 'remove'],
    ...['reload', 'reload', 'open tab', 'close tab', 'line', 'line', 'line'],
  ),
  tab: fc.nat(),
  field,
  files: fc.shuffledSubarray(FILES, { minLength: 1, maxLength: 5 }),
  line: fc.constantFrom('good', 'slow', 'slow', 'cut', 'loses answers'),
});

const STATES = {
  ready: /^Ready/,
  duplicate: /already here/,
  interrupted: /Choose the file again/,
  refused: /cannot be sent|files can go here/,
  stopped: /Try again|Replace|Stopped in another tab/,
  removing: /^Removing/,
  busy: /./,
};

class RandomVisit {
  tabs: IntakePage[];
  line = 'good';
  /** By field, what the visitor has picked and not removed. */
  picked: Record<string, Set<TestFile>> = { Few: new Set(), Many: new Set(), Last: new Set() };

  constructor(
    first: IntakePage,
    readonly cdn: Cdn,
  ) {
    this.tabs = [first];
  }

  async start() {
    const context = this.tabs[0].page.context();
    context.on('dialog', (dialog) => dialog.accept());
    await context.route('**/api/v1/intake/**', async (route) => {
      const losesAnswer = this.line === 'loses answers' && route.request().method() !== 'GET';
      if (this.line !== 'cut' && !losesAnswer) return route.continue();
      if (losesAnswer) await route.fetch().catch(() => undefined);
      await route.abort();
    });
  }

  async setLine(line: string) {
    this.line = line;
    Object.assign(this.cdn, { isDown: line === 'cut', holdAfter: line === 'slow' ? 100 : Infinity });
    this.cdn.server.closeAllConnections();
    for (const { page } of this.tabs) await page.evaluate(() => dispatchEvent(new Event('online')));
  }

  async rows({ page }: IntakePage) {
    const rows = await page.locator('section li').evaluateAll((items: HTMLElement[]) =>
      items.map((item) => {
        const [name, ...status] = [...item.querySelectorAll('p, button')].map((part) => part.textContent);
        return {
          field: item.closest('section')?.querySelector('h2')?.textContent,
          name,
          status: status.join(' ').trim(),
        };
      }),
    );
    return rows.map((row) => ({
      ...row,
      state: Object.keys(STATES).find((state) => STATES[state].test(row.status)),
    }));
  }

  async pick(tab: IntakePage, label: string, files: TestFile[]) {
    if (files.length === 0) return;
    // Straight into the input, which takes files as a drop does, also when the field is full.
    await tab.field(label).locator('input[type="file"]').first().setInputFiles(files);
    for (const file of files) this.picked[label].add(file);
  }

  /** Removes every row of that name, as the visitor cannot tell two photos apart by it. */
  async remove(tab: IntakePage, label: string, name: string) {
    for (const file of this.picked[label]) if (file.name === name) this.picked[label].delete(file);
    for (const each of [tab, ...this.tabs]) {
      const rows = each.field(label).getByRole('listitem').filter({ hasNotText: 'Removing…' });
      const buttons = rows.getByRole('button', {
        name: new RegExp(`^(Cancel|Remove|Dismiss) ${name}$`),
        disabled: false,
      });
      await expect
        .poll(() => buttons.evaluateAll((all: HTMLElement[]) => all.map((button) => button.click()).length))
        .toBe(0);
    }
  }

  /** Every tab has a row for each file that was picked and not removed. */
  async expectNoneVanished() {
    for (const tab of this.tabs) {
      const missing = async () => {
        const rows = (await this.rows(tab)).filter(
          ({ state }) => state !== 'duplicate' && state !== 'removing',
        );
        return Object.entries(this.picked).flatMap(([label, files]) =>
          [...files].flatMap(({ name }) => {
            const at = rows.findIndex((row) => row.field === label && row.name === name);
            if (at >= 0) rows.splice(at, 1);
            return at < 0 ? `${label}/${name}` : [];
          }),
        );
      };
      await expect.poll(missing).toEqual([]);
    }
  }

  async take({ action, tab: at, field: label, files, line }) {
    const tab = this.tabs[at % this.tabs.length];
    if (action === 'pick') await this.pick(tab, label, files);
    if (action === 'pick again') await this.pick(tab, label, [...this.picked[label]]);
    if (action === 'remove') await this.remove(tab, label, files[0].name);
    if (action === 'line') await this.setLine(line);
    if (action === 'close tab' && this.tabs.length > 1) {
      this.tabs = this.tabs.filter((other) => other !== tab);
      await tab.page.close();
    }
    if (action === 'reload' || action === 'open tab') {
      if (this.line === 'cut') await this.setLine('slow');
      if (action === 'open tab' && this.tabs.length < 3) this.tabs.push(await tab.newTab());
      else await tab.page.reload();
      for (const each of this.tabs) await each.field('Last').waitFor();
    }
    await this.expectNoneVanished();
  }

  /** Waits until nothing moves, and tries again what has stopped. */
  async rest(sender: IntakePage) {
    const moving = async () => {
      for (const { page } of this.tabs) {
        const retries = page.getByRole('button', { name: 'Try again' });
        await retries.evaluateAll((all: HTMLElement[]) => all.map((button) => button.click()));
      }
      return (await this.rows(sender)).filter(({ state }) => ['busy', 'removing'].includes(state as string));
    };
    await expect.poll(moving).toEqual([]);
    return this.rows(sender);
  }

  async finish(sender: IntakePage, picksAgain: boolean) {
    await this.setLine('good');
    await this.pick(sender, 'Last', [pdfNamed('last.pdf')]);
    await this.rest(sender);
    if (picksAgain)
      for (const label of ['Few', 'Many']) await this.pick(sender, label, [...this.picked[label]]);
    const isUnfinished = ({ state }) => state === 'interrupted' || state === 'stopped';
    for (let row = (await this.rest(sender)).find(isUnfinished); row; ) {
      await this.remove(sender, row.field, row.name);
      row = (await this.rest(sender)).find(isUnfinished);
    }
    await this.expectNoneVanished();

    const rows = await this.rest(sender);
    const [going, refused] = ['ready', 'refused'].map((wanted) =>
      rows.filter(({ state }) => state === wanted),
    );
    await sender.press('Send files');
    if (refused.length > 0) await sender.press(/^Send without/);
    for (const tab of this.tabs) {
      await tab.sent(going.length);
      if (refused.length === 0) await tab.shows('Everything arrived');
      else
        await tab.shows(
          refused
            .map(({ name }) => name)
            .sort()
            .at(-1) as string,
        );
    }

    const stored = await sender.intake.items('/files');
    const names = (files) => files.map((file) => `${file.field ?? file.fieldLabel}/${file.name}`).sort();
    const submitted = (await sender.intake.items('/submissions')).filter(({ files }) => files.length > 0);
    expect(submitted.map(({ status, files }) => [status, names(files)])).toEqual([
      ['submitted', names(going)],
    ]);
    const digests = stored.map((file) => `${file.fieldLabel} ${file.sha256}`);
    expect([digests.length, new Set(digests).size]).toEqual([going.length, going.length]);
    const wanted = Object.entries(this.picked).flatMap(([label, files]) =>
      [...files].map(({ buffer }) => `${label} ${sha256(buffer)}`),
    );
    expect(wanted).toEqual(expect.arrayContaining(digests));
  }
}

export function describeRandomVisits(seeds: number[], steps: number) {
  describe.skipIf(!hasBrowser)('a visitor who acts at random', () => {
    const cdn = useCdn();
    const stowage = useStowage({ env: cdn.settings });
    const openPage = useBrowser();
    let owner: Dashboard;
    beforeAll(async () => {
      owner = await newOwner(stowage);
    });

    it.each(seeds)(
      'sends exactly what the page showed, and loses no file unannounced: seed %i',
      async (seed) => {
        const first = new IntakePage(await openPage(), await activeIntake(owner, { uploadFields: FIELDS }));
        const visit = new RandomVisit(first, cdn);
        await visit.start();
        await first.open();
        for (const next of fc.sample(fc.noBias(step), { seed, numRuns: steps })) await visit.take(next);
        await visit.finish(visit.tabs[seed % visit.tabs.length], seed % 3 !== 0);
      },
    );
  });
}
