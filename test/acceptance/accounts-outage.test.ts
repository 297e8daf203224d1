import { expect, onTestFinished, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { newOwner, PASSWORD } from '../support/dashboard.ts';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';
import { isScaled, stackSettings } from '../support/stack.ts';
import { startStowage } from '../support/stowage.ts';

test.runIf(isScaled)('while the database is down, cookie routes answer 503 and sign nobody out', async () => {
  const settings = await stackSettings();
  const proxy = await startTcpProxy(settings.STOWAGE_DATABASE_URL as string);
  onTestFinished(proxy.dispose);
  const owner = await newOwner(await startStowage({ env: { ...settings, STOWAGE_DATABASE_URL: proxy.url } }));
  await proxy.dispose();

  for (const reply of await Promise.all([
    owner.api('GET', '/me'),
    owner.get('/members'),
    owner.api('POST', '/auth/sign-in/email', { email: owner.email, password: PASSWORD }),
    owner.api('POST', '/auth/sign-out'),
  ])) {
    expectError(reply, 503, 'UNAVAILABLE');
    expect(reply.headers.getSetCookie()).toEqual([]);
  }
});
