import { describe, expect, test } from 'vitest';
import { editPlan, usePayments } from '../support/billing.ts';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { newAddress, newOwner, PASSWORD } from '../support/dashboard.ts';
import { nextMonth } from '../support/months.ts';
import { button, item } from './files-support.ts';

describe.skipIf(!hasBrowser)('paying for a plan', { timeout: 300_000 }, () => {
  const { smtp, stripe, stowage } = usePayments({ STOWAGE_SIGN_UP: 'open' });
  const openPage = useBrowser();
  const { account } = stripe;

  test('goes from sign-up to the free limit, an upgrade, a failed payment and cancellation', async () => {
    await nextMonth(stowage);
    const administrator = await newOwner(stowage);
    await editPlan(administrator, 'free', { limits: { monthlyUploads: 2, monthlyAttempts: 100 } });
    await editPlan(administrator, 'starter', { stripePriceId: account.addPrice(950) });
    await editPlan(administrator, 'pro', { stripePriceId: account.addPrice(4500, { currency: 'jpy' }) });

    const page = await openPage();
    const heading = (name: string) => page.getByRole('heading', { name, exact: true }).waitFor();
    const link = (name: string) => page.getByRole('link', { name, exact: true });
    const openFiles = async () => {
      await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Files' }).click();
      await page.getByRole('searchbox').waitFor();
    };
    const upload = (name: string) =>
      page
        .locator('input[type=file]:not([webkitdirectory])')
        .first()
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(name) });
    const uploadWhole = (name: string) => upload(name).then(() => item(page, name).waitFor());
    const tray = page.getByRole('region', { name: 'Uploads' });
    const overdue = page.getByText('A payment failed');

    const email = newAddress();
    await page.goto(`${stowage.url}/sign-up`);
    await page.getByLabel('Email').fill(email);
    await button(page, 'Send the link').click();
    await heading('Check your mail');
    await page.goto((await smtp.mailTo(email)).links[0]);
    await heading('Create your workspace');
    await page.getByLabel('Your name').fill('Owner');
    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await page.getByLabel('Workspace name').fill('Harbour');
    await button(page, 'Create workspace').click();

    await openFiles();
    await uploadWhole('one.txt');
    await uploadWhole('two.txt');
    await upload('three.txt');
    await tray.getByText('has used its 2 uploads').waitFor();

    await button(page, 'Clear the uploads').click();
    await tray.waitFor({ state: 'hidden' });
    await page.reload();
    await link('See plans').click();
    await heading('You are on the Free plan');
    await page.getByText('$9.50 a month').waitFor();
    await page.getByText('¥4,500 a month').waitFor();
    await expectAccessible(page);
    await button(page, 'Subscribe to Pro').click();
    await heading('Checkout');
    const abandoned = page.url();
    await link('Back to Stowage').click();
    await button(page, 'Subscribe to Starter').click();
    await heading('Checkout');
    expect(await (await fetch(abandoned)).text()).toContain('This checkout is expired');
    // No event has been delivered, so it is the return itself that sets the plan.
    await button(page, 'Pay').click();
    await heading('You are on the Starter plan');
    await page.getByText('It renews on').waitFor();
    await button(page, 'Switch plans at Stripe').waitFor();
    await page.getByText('uploads used').waitFor({ state: 'hidden' });
    expect(await page.getByRole('button', { name: /^Subscribe/ }).count()).toBe(0);

    await openFiles();
    await uploadWhole('three.txt');

    const [subscription] = account.subscriptions.values();
    account.charge(subscription.id, 'failed');
    await stripe.deliver();
    const subjects = () => smtp.mailsTo(email).map(({ subject }) => subject);
    await expect.poll(subjects).toContain('Harbour: A payment failed');
    await page.reload();
    await overdue.waitFor();
    await item(page, 'three.txt').waitFor();
    await uploadWhole('four.txt');
    await link('Open billing').click();
    await page.getByText('The last invoice is unpaid').waitFor();
    await page.getByText('this workspace moves to the Free plan').waitFor();
    await expectAccessibleEverywhere(page, 'billing-overdue');

    await button(page, 'Manage subscription').click();
    await button(page, 'Pay the invoice').click();
    await button(page, 'Cancel it').click();
    await heading('The subscription will end');
    await link('Back to Stowage').click();
    await page.getByText('then moves to the Free plan, and keeps all its files').waitFor();
    await heading('You are on the Starter plan');
    expect(await overdue.count()).toBe(0);

    account.charge(subscription.id, 'failed');
    await stripe.deliver();
    await page.getByText('The last invoice is unpaid. The subscription is cancelled').waitFor();
    account.charge(subscription.id, 'paid');
    await stripe.deliver();
    await overdue.waitFor({ state: 'hidden' });

    account.cancel(subscription.id);
    await stripe.deliver();
    await heading('You are on the Free plan');
    await button(page, 'Subscribe to Starter').waitFor();
    await openFiles();
    for (const name of ['one.txt', 'two.txt', 'three.txt', 'four.txt']) await item(page, name).waitFor();
    await upload('five.txt');
    await tray.getByText('has used its 2 uploads').waitFor();
    await item(page, 'four.txt').click();
    await page.getByRole('dialog').locator('pre').getByText('four.txt').waitFor();
    // One for each of the two failures.
    await expect.poll(() => subjects().filter((subject) => /payment/.test(subject))).toHaveLength(2);
  });
});
