import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner, PASSWORD, setupLinkOf } from '../support/dashboard.ts';
import { addApp, TOTP_PERIOD_MS, totpCode } from '../support/factors.ts';
import { useOidcProvider } from '../support/oidc.ts';
import { useStowage } from '../support/stowage.ts';

const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const look = process.env.STOWAGE_SCREENSHOTS_DIR ? expectAccessibleEverywhere : expectAccessible;

async function enter(page: Page, label: string, value: string) {
  await page.getByLabel(label).fill(value);
  await page.keyboard.press('Enter');
}

describe.skipIf(!hasBrowser)('second factors and single sign-on', () => {
  const provider = useOidcProvider();
  const stowage = useStowage({ env: (port) => provider.env(port) });
  const openPage = useBrowser();
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage, { email: 'owner@example.com', name: 'Studio' });
  });

  async function comeBack(page: Page) {
    await page.goto('about:blank');
    await page.context().clearCookies();
    await page.goto(owner.pageUrl('/team'));
    await heading(page, 'Sign in');
  }

  test('a verified address signs in through the provider, and an unverified one does not', async () => {
    const page = await openPage();
    const signOn = async (login: string) => {
      await comeBack(page);
      await page.getByRole('link', { name: 'Use single sign-on' }).click();
      await enter(page, 'Login', login);
    };
    await signOn(provider.person(owner.email, false));
    await page.getByRole('alert').getByText('has not verified your mail address').waitFor();
    await look(page, 'single-sign-on');
    expect((await page.request.get(`${stowage.url}/api/v1/me`)).status()).toBe(401);
    await signOn(provider.person(owner.email));
    await heading(page, 'Team');
  });

  test('a passkey is added, and signs in by itself or after the password', async () => {
    const member = await owner.addMember('member');
    const page = await openPage({ session: member.session });
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('WebAuthn.enable');
    await devtools.send('WebAuthn.addVirtualAuthenticator', {
      options: {
        protocol: 'ctap2',
        transport: 'internal',
        hasResidentKey: true,
        hasUserVerification: true,
        isUserVerified: true,
      },
    });
    await page.goto(owner.pageUrl('/account'));
    await press(page, 'Add a passkey');
    await page.getByRole('dialog').getByLabel('Name').fill('Laptop');
    await enter(page, 'Your password', PASSWORD);
    await heading(page, 'Save your recovery codes');
    await look(page, 'recovery-codes');

    await comeBack(page);
    await page.getByLabel('Email').fill(member.email);
    await enter(page, 'Password', PASSWORD);
    await heading(page, 'Confirm that it is you');
    await look(page, 'second-factor-passkey');
    await press(page, 'Use a passkey');
    await heading(page, 'Team');

    await comeBack(page);
    await press(page, 'Use a passkey');
    await heading(page, 'Team');

    await page.goto(owner.pageUrl('/account'));
    await page.getByText('Passkey, last used').waitFor();
    await look(page, 'account-security');
    await page.getByRole('button', { name: 'End the session of Unknown browser' }).click();
    await page.getByText('Signed out of').waitFor();
    expect((await member.api('GET', '/me')).status).toBe(401);
  });

  test('an owner requires a second factor, and a member adds an app and signs in with its code', async () => {
    const member = await owner.addMember('member');
    await addApp(owner);
    const team = await openPage({ session: owner.session });
    await team.goto(owner.pageUrl('/team'));
    await team.getByRole('switch', { name: 'Require a second factor' }).click();
    await press(team, 'Require it');
    await team.getByRole('switch', { checked: true }).waitFor();
    await look(team, 'second-factor-rule');

    const page = await openPage({ session: member.session });
    await page.goto(owner.pageUrl('/files'));
    await heading(page, 'Studio requires a second factor');
    await page.getByRole('link', { name: 'Add a second factor' }).click();
    await press(page, 'Add an app');
    await enter(page, 'Your password', PASSWORD);
    const key = await page.getByLabel('Or type this key').inputValue();
    await look(page, 'add-app');
    await enter(page, 'Code from', totpCode(key, Date.now()));
    await heading(page, 'Save your recovery codes');

    await comeBack(page);
    await page.getByLabel('Email').fill(member.email);
    await enter(page, 'Password', PASSWORD);
    await heading(page, 'Confirm that it is you');
    await page.reload();
    await enter(page, 'Code from', totpCode(key, 0));
    await page.getByText('That code is wrong').waitFor();
    await look(page, 'second-factor');
    await enter(page, 'Code from', totpCode(key, Date.now() + TOTP_PERIOD_MS));
    await heading(page, 'Team');
  });
});

describe.skipIf(!hasBrowser)('with single sign-on alone', () => {
  const provider = useOidcProvider();
  const stowage = useStowage({
    env: async (port) => ({ ...(await provider.env(port)), STOWAGE_OIDC_ONLY: 'true' }),
  });
  const openPage = useBrowser();

  async function signOn(page: Page, email: string, picture: string) {
    const link = page.getByRole('link', { name: 'Use single sign-on' });
    await link.waitFor();
    expect(await page.getByText(/password/i).count()).toBe(0);
    await look(page, picture);
    await link.click();
    await enter(page, 'Login', provider.person(email));
    await page.waitForURL(`${stowage.url}/w/**`);
  }

  test('set-up, signing in and an invitation ask for no password', async () => {
    const page = await openPage();
    await page.goto(setupLinkOf(stowage));
    await page.getByText('The one that your single sign-on provider has for you.').waitFor();
    expect(await page.getByText(/password/i).count()).toBe(0);
    await look(page, 'set-up-without-password');
    await page.getByLabel('Your name').fill('Owner');
    await enter(page, 'Email', 'owner@example.com');
    await page.waitForURL(`${stowage.url}/w/**`);
    const workspace = new URL(page.url()).pathname.split('/')[2];

    const owner = await openPage();
    await owner.goto(stowage.url);
    await signOn(owner, 'owner@example.com', 'sign-in-without-password');
    const invited = await owner.request.post(`${stowage.url}/api/v1/workspaces/${workspace}/invitations`, {
      data: { email: 'member@example.com', role: 'member', sendMail: false },
      headers: { origin: stowage.url },
    });

    const member = await openPage();
    await member.goto((await invited.json()).link);
    await signOn(member, 'member@example.com', 'invitation-without-password');
    expect(member.url()).toContain(workspace);
  });
});
