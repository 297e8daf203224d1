import { expect } from 'vitest';
import { callApi } from '../support/client.ts';
import { cookieOf, newOwner, PASSWORD } from '../support/dashboard.ts';
import { addApp, addPasskey, TOTP_PERIOD_MS, totpCode } from '../support/factors.ts';
import { singleSignOn, type useOidcProvider } from '../support/oidc.ts';
import type { Stowage } from '../support/stowage.ts';

/** In a workspace of its own, which requires a second factor. */
export async function fillSignIn(stowage: Stowage, provider: ReturnType<typeof useOidcProvider>) {
  const owner = await newOwner(stowage);
  const { key, recoveryCodes } = await addApp(owner);
  await addPasskey(owner);
  expect((await owner.put('/second-factor', { required: true })).status).toBe(200);
  expect((await singleSignOn(stowage.url, provider.person(owner.email))).at.pathname).toBe('/second-factor');
  return { email: owner.email, key, recoveryCode: recoveryCodes[0] };
}

export async function expectSignIn(stowage: Stowage, stored?: Awaited<ReturnType<typeof fillSignIn>>) {
  // The first release had no second factors.
  if (stored === undefined) return;
  const { email, key, recoveryCode } = stored;
  for (const code of [totpCode(key, stowage.now() + TOTP_PERIOD_MS), recoveryCode]) {
    const first = await callApi(stowage.url, 'POST', '/auth/sign-in/email', { email, password: PASSWORD });
    const second = await callApi(
      stowage.url,
      'POST',
      '/auth/second-factor',
      { code },
      { cookie: cookieOf(first) },
    );
    expect([first.status, second.status]).toEqual([401, 200]);
  }
}
