import type { Page } from 'playwright-core';
import Stripe from 'stripe';
import { describe, expect, it } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const click = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const confirm = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

async function choose(page: Page, name: string) {
  await click(page, 'More actions');
  await page.getByRole('menuitem', { name }).click();
}

describe.skipIf(!hasBrowser)('the Webhooks page', () => {
  const stowage = useStowage();
  const openPage = useBrowser();

  it('adds an endpoint, tests it, edits it, rotates its secret and deletes it', async () => {
    const [owner, receiver] = await Promise.all([newOwner(stowage), startReceiver()]);
    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/webhooks'));
    await page.getByText('No endpoints yet').waitFor();
    await expectAccessible(page);

    await click(page, 'Add endpoint');
    await page.getByLabel('URL').fill(receiver.url);
    await page.getByLabel('Description').fill('Order service');
    await page.getByLabel('All projects').uncheck();
    await confirm(page, 'Add endpoint');
    await page.getByText('Choose at least one project').waitFor();
    await page.getByRole('group', { name: 'Projects' }).getByRole('checkbox').check();
    await expectAccessibleEverywhere(page, 'webhook-form');
    await confirm(page, 'Add endpoint');
    const secret = await page.getByRole('textbox', { name: 'Signing secret' }).inputValue();
    await confirm(page, 'Done');

    await page.getByText('No deliveries yet').waitFor();
    await click(page, 'Send test event');
    await page.getByRole('dialog').getByText('Delivered').waitFor();
    const { raw, signature } = await receiver.request(1);
    expect(Stripe.webhooks.constructEvent(raw, signature, secret).type).toBe('webhook.test');
    await page.keyboard.press('Escape');

    await click(page, 'Edit');
    await page.getByLabel('upload.failed').check();
    await confirm(page, 'Save');
    await page.getByText('Endpoint saved').waitFor();
    expect((await owner.get('/webhooks')).body.items).toMatchObject([
      {
        description: 'Order service',
        events: expect.arrayContaining(['upload.failed']),
        projectIds: [owner.projectId],
      },
    ]);

    await choose(page, 'Rotate secret');
    await confirm(page, 'Rotate secret');
    expect(await page.getByRole('textbox', { name: 'Signing secret' }).inputValue()).not.toBe(secret);
    await confirm(page, 'Done');
    await page.getByText('Also signs until').waitFor();

    await page.getByRole('main').getByRole('link', { name: 'Webhooks' }).click();
    await page.getByRole('link', { name: receiver.url }).waitFor();
    await expectAccessibleEverywhere(page, 'webhooks');
    await page.getByRole('link', { name: receiver.url }).click();
    await choose(page, 'Delete');
    await confirm(page, 'Delete endpoint');
    await page.getByText('No endpoints yet').waitFor();
  });

  it('shows each attempt as text, and resends one event or all that were missed', async () => {
    const [owner, receiver] = await Promise.all([newOwner(stowage), startReceiver()]);
    const { webhook } = (await owner.post('/webhooks', { url: receiver.url })).body;
    await owner.client.upload('reports/March.txt');
    await receiver.request(1);
    receiver.respond = (response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end('<h1>Out of order</h1>');
    await owner.client.upload('<i>odd.txt');
    await expect
      .poll(async () => (await owner.get(`/webhooks/${webhook.id}`)).body.webhook.failingSince)
      .not.toBeNull();

    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl(`/webhooks/${webhook.id}`));
    await page.getByText('Failing since').waitFor();
    await page.getByText('Retrying', { exact: true }).waitFor();
    await expectAccessibleEverywhere(page, 'webhook');
    await page.getByRole('button', { name: '<i>odd.txt' }).click();
    const sheet = page.getByRole('dialog');
    await sheet.getByText('<h1>Out of order</h1>').first().waitFor();
    await sheet.getByText('Service-Signature: t=').first().waitFor();
    await expectAccessibleEverywhere(page, 'webhook-delivery');
    receiver.respond = 200;
    await confirm(page, 'Resend');
    await sheet.getByText('Delivered').waitFor();
    await page.keyboard.press('Escape');

    await choose(page, 'Disable');
    await confirm(page, 'Disable');
    await page.getByText('Nothing is being sent').waitFor();
    const { file } = await owner.client.upload('missed.txt');
    await page.getByRole('combobox', { name: 'Status' }).selectOption('skipped');
    await page.getByRole('button', { name: 'missed.txt' }).waitFor();
    await click(page, 'Enable');
    await click(page, 'Resend failed');
    await confirm(page, 'Resend');
    await page.getByText('Resending 1 event').waitFor();
    await receiver.event('file.uploaded', { fileId: file.fileId });
    await page.getByText('No deliveries with this status').waitFor();

    await page.goto(owner.pageUrl('/webhooks/unknown'));
    await page.getByText('No such webhook').waitFor();
  });
});
