import { beforeAll, describe, expect, it } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import { useCdn } from './intake-page-cdn.ts';
import { fileOf, IntakePage, ON_A_PHONE, onDisk, pdfNamed, textOfSize } from './intake-page-support.ts';

const MIB = 1024 ** 2;
const ONE_FILE = { uploadFields: [{ label: 'Documents' }] };

describe.skipIf(!hasBrowser)('the intake page on a bad network, with the CDN on another origin', () => {
  const cdn = useCdn();
  const receiver = useReceiver();
  const stowage = useStowage({ env: cdn.settings, movableClock: true });
  const openPage = useBrowser();
  const large = textOfSize('large.txt', 3 * MIB);
  let owner: Dashboard;

  beforeAll(async () => {
    owner = await newOwner(stowage);
    await receiver.register(stowage, owner);
  });

  async function visit(settings = {}, of = owner) {
    return new IntakePage(await openPage(ON_A_PHONE), await activeIntake(of, settings)).open();
  }

  /** Picks a file, and waits until the server has been sent a part of it and nothing more will come. */
  async function startLarge(visitor: IntakePage, file = [large] as Parameters<IntakePage['pick']>[1]) {
    cdn.holdAfter = MIB;
    await visitor.pick('Documents', file);
    await expect.poll(() => cdn.held).toBe(1);
    cdn.holdAfter = Infinity;
  }

  /** Waits until the server has stored what it got of a cut request. */
  async function partStored(visitor: IntakePage) {
    const [{ files }] = await visitor.intake.items('/submissions');
    const query = `select resumable_offset from upload_sessions where id = '${files.at(-1).uploadId}'`;
    await expect.poll(async () => (await stowage.sql(query))[0].resumable_offset).toBeGreaterThan(0);
  }

  it('sends the bytes to the CDN, and tells no one the link', async () => {
    const page = await openPage(ON_A_PHONE);
    const sent: Promise<Record<string, string>>[] = [];
    page.on('requestfinished', (request) => sent.push(request.allHeaders()));
    const visitor = await new IntakePage(page, await activeIntake(owner)).open();
    const documents = [pdfNamed('small.pdf'), large];
    await visitor.pick('Documents', documents);
    await visitor.send(2);
    const writes = cdn.requests.filter(({ method }) => method !== 'OPTIONS');
    expect(writes.map(({ method }) => method).sort()).toEqual(['PATCH', 'PUT']);
    for (const { headers } of writes) expect(headers).toMatchObject({ origin: stowage.url });
    const headers = [...(await Promise.all(sent)), ...cdn.requests.map((request) => request.headers)];
    expect(headers.filter(({ referer }) => referer)).toEqual([]);
    expect(await page.locator('meta[name="robots"]').getAttribute('content')).toContain('noindex');
    await visitor.expectDelivered(receiver, { documents });
  });

  it('keeps files and answers over a reload, and resumes the interrupted file when it is picked again', async () => {
    const visitor = await visit({ questions: { note: 'optional' } });
    const { page } = visitor;
    const path = onDisk(stowage.scratch, large);
    await page.getByLabel('Note').fill('Two\nlines');
    await visitor.pick('Documents', [pdfNamed('done.pdf')]);
    await visitor.ready(1);
    await startLarge(visitor, [path]);
    await page.getByRole('progressbar', { name: 'Upload of large.txt' }).waitFor();
    await expectAccessibleEverywhere(page, 'intake-page-uploading');

    page.on('dialog', (dialog) => dialog.accept());
    await page.reload();
    await visitor.row('large.txt').getByText('This upload was interrupted').waitFor();
    await visitor.ready(1);
    expect(await page.getByLabel('Note').inputValue()).toBe('Two\nlines');
    await visitor.press('Send files');
    await visitor.shows('Replace or remove large.txt');
    await expectAccessibleEverywhere(page, 'intake-page-interrupted');

    await partStored(visitor);
    // A slow phone is still reading the file when the button is pressed.
    const finishReading = await page.evaluateHandle(() => {
      const { promise, resolve } = Promise.withResolvers<void>();
      const read = Blob.prototype.arrayBuffer;
      Blob.prototype.arrayBuffer = function () {
        return promise.then(() => read.call(this));
      };
      return resolve;
    });
    await visitor.pick('Documents', [path], 'Choose it again');
    await visitor.press('Send files');
    await visitor.shows('Waiting for 1 file');
    await finishReading.evaluate((finish) => finish());
    await visitor.sent(2);
    expect(cdn.offsets().at(-1)).toBeGreaterThan(0);
    await visitor.expectDelivered(receiver, { documents: [pdfNamed('done.pdf'), large] });
  });

  it('does not join another file of the same name and size to an interrupted one', async () => {
    const visitor = await visit(ONE_FILE);
    await startLarge(visitor, [onDisk(stowage.scratch, large)]);
    visitor.page.on('dialog', (dialog) => dialog.accept());
    await visitor.page.reload();
    await partStored(visitor);
    const edited = fileOf(large.name, Buffer.from(large.buffer).fill('x', 0, 100));
    await visitor.pick('Documents', [onDisk(stowage.scratch, edited)]);
    await visitor.send(1);
    await visitor.expectDelivered(receiver, { documents: [edited] });
  });

  it('carries on by itself after a dropped connection, and sends once the file is ready', async () => {
    const visitor = await visit(ONE_FILE);
    await startLarge(visitor);
    await visitor.press('Send files');
    await visitor.shows('Waiting for 1 file');
    await visitor.page.context().setOffline(true);
    // Offline or not, Chromium sends a request again by itself when a reused connection is cut.
    cdn.isDown = true;
    cdn.server.closeAllConnections();
    await visitor.shows('You are offline');
    await expectAccessible(visitor.page);
    await partStored(visitor);
    cdn.isDown = false;
    await visitor.page.context().setOffline(false);
    await visitor.sent(1);
    expect(cdn.offsets()).toEqual([0, expect.toSatisfy((offset) => offset > 0)]);
    await visitor.expectDelivered(receiver, { documents: [large] });
  });

  it('offers to try again when an outage lasts', async () => {
    const visitor = await visit(ONE_FILE);
    await visitor.page.clock.install();
    cdn.isDown = true;
    await visitor.pick('Documents', [pdfNamed('a.pdf')]);
    await visitor.shows('Reconnecting');
    const retry = visitor.page.getByRole('button', { name: 'Try again' });
    await expect.poll(() => visitor.page.clock.runFor(3000).then(() => retry.count())).toBe(1);
    await visitor.shows('The connection was lost');
    await expectAccessible(visitor.page);
    cdn.isDown = false;
    await retry.click();
    await visitor.send(1);
  });

  it('pauses and resumes, in a new session if the phone slept past the old one', async () => {
    const visitor = await visit(ONE_FILE);
    await startLarge(visitor);
    await visitor.press('Pause large.txt');
    await visitor.shows('Paused at');
    await partStored(visitor);
    await stowage.advanceClock(2 * 3_600_000);
    await visitor.press('Resume large.txt');
    await visitor.send(1);
    expect(cdn.offsets()).toEqual([0, 0]);
    await visitor.expectDelivered(receiver, { documents: [large] });
  });

  it('frees the slot of a cancelled upload', async () => {
    const visitor = await visit(ONE_FILE);
    await startLarge(visitor);
    await visitor.press('Cancel large.txt');
    const documents = [pdfNamed('instead.pdf')];
    await visitor.pick('Documents', documents);
    await visitor.send(1);
    await visitor.expectDelivered(receiver, { documents });
  });

  it('survives losing the answer to each of its writes', async () => {
    const visitor = await visit(ONE_FILE);
    const lost = new Set<string>();
    await visitor.page.route('**/api/v1/intake/**', async (route) => {
      const step = route.request().url().split('/').at(-1) as string;
      if (route.request().method() !== 'POST' || lost.has(step)) return route.continue();
      lost.add(step);
      await route.fetch();
      await route.abort();
    });
    const documents = [pdfNamed('a.pdf')];
    await visitor.pick('Documents', documents);
    await visitor.send(1);
    expect([...lost]).toEqual(['submissions', 'session', 'complete', 'finalize']);
    await visitor.expectDelivered(receiver, { documents });
  });

  it('frees the slot of a file that is cancelled after the answer to its start was lost', async () => {
    const visitor = await visit(ONE_FILE);
    await visitor.page.route('**/uploads/session', (route) => route.fetch().then(() => route.abort()));
    await visitor.pick('Documents', [pdfNamed('mistake.pdf')]);
    await visitor.shows('Reconnecting');
    await visitor.press('Cancel mistake.pdf');
    await visitor.row('mistake.pdf').waitFor({ state: 'detached' });
    await visitor.page.unrouteAll();
    await visitor.pick('Documents', [pdfNamed('instead.pdf')]);
    await visitor.send(1);
  });

  it('gives the reason for a rejection that came while an answer was lost', async () => {
    const visitor = await visit(ONE_FILE);
    await visitor.page.route(
      '**/uploads/complete',
      async (route) => {
        await route.fetch();
        await owner.client.settled(route.request().postDataJSON().uploadId);
        await route.abort();
      },
      { times: 1 },
    );
    await visitor.pick('Documents', [fileOf('notes.txt', eicar())]);
    await visitor.shows('did not pass the security check');
  });

  it('shows a file as being checked, and lets the visitor call off a waiting send', async () => {
    const visitor = await visit(ONE_FILE);
    let release = () => {};
    const verdict = new Promise<void>((resolve) => {
      release = resolve;
    });
    await visitor.page.route('**/uploads/session/*', (route) => verdict.then(() => route.continue()));
    await visitor.pick('Documents', [pdfNamed('a.pdf')]);
    await visitor.shows('Checking the file');
    await visitor.press('Send files');
    await visitor.shows('Waiting for 1 file');
    await expectAccessible(visitor.page);
    await visitor.press('Don’t send yet');
    release();
    await visitor.ready(1);
    expect(await visitor.intake.items('/submissions')).toMatchObject([{ status: 'not_submitted' }]);
    await visitor.send(1);
  });

  it('waits out a 429', async () => {
    const limited = await newOwner(stowage);
    await stowage.json(['limits', 'set', '--workspace', limited.workspaceId, '--pending-sessions', '2']);
    const visitor = await visit({}, limited);
    const other = await visitor.intake.visitor();
    const { body: blocking } = await other.createSession();
    await visitor.pick('Documents', [pdfNamed('a.pdf')]);
    await visitor.shows('The server is busy');
    await other.delete(`/uploads/session/${blocking.uploadId}`);
    await visitor.send(1);
  });

  it('explains the HTML 413 of a proxy, and does not try again', async () => {
    const visitor = await visit(ONE_FILE);
    cdn.largestBody = MIB;
    await visitor.pick('Documents', [large]);
    await visitor.row('large.txt').getByText('larger than the server lets through').waitFor();
    expect(cdn.offsets()).toEqual([0]);
    await visitor.pick('Documents', [pdfNamed('smaller.pdf')]);
    await visitor.send(1);
  });

  it('offers to load again when the server cannot be reached', async () => {
    const page = await openPage(ON_A_PHONE);
    await page.route('**/api/v1/intake/**', (route) => route.abort());
    const visitor = await new IntakePage(page, await activeIntake(owner)).open();
    await visitor.shows('This page could not load');
    await expectAccessible(page);
    await page.unrouteAll();
    await visitor.press('Try again');
    await visitor.field('Documents').waitFor();
  });
});
