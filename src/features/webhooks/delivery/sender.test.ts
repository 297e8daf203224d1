import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import type { Resolver } from '../../../platform/outbound/address-guard.ts';
import { Sender } from './sender.ts';

const found = (...addresses: string[]) => addresses.map((address) => ({ address, family: 4 }));

/** A loopback server, and a sender that may reach only the given ranges. No real name is ever looked up. */
async function setUp(
  allowed: string[],
  resolve: Resolver,
  timeoutMs = 60_000,
  respond: RequestListener = (_, response) => response.setHeader('connection', 'close').end(),
) {
  const server = createServer(respond);
  const seen = { connections: 0 };
  server.on('connection', () => seen.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const sender = new Sender({ localMode: false, webhookAllowedRanges: allowed }, { resolve, timeoutMs });
  onTestFinished(async () => {
    await sender.close();
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return {
    seen,
    post: (host = 'receiver.invalid', scheme = 'http') =>
      sender.post({ url: `${scheme}://${host}:${port}/`, headers: {}, body: '{}' }),
  };
}

it('dials no refused address, by name or by literal, with or without TLS', async () => {
  const { post, seen } = await setUp([], async () => found('127.0.0.1'));
  for (const host of ['receiver.invalid', '127.0.0.1', '[::1]', '[::ffff:127.0.0.1]', '0177.0.0.1'])
    for (const scheme of ['http', 'https'])
      expect((await post(host, scheme)).error).toMatch(/loopback address.*STOWAGE_WEBHOOK_ALLOW_CIDRS/);
  expect(seen.connections).toBe(0);
});

it('resolves once for each connection, and judges each answer anew', async () => {
  const answers = [found('127.0.0.1'), found('127.0.0.2')];
  const { post, seen } = await setUp(['127.0.0.1'], async () => answers.shift() ?? []);
  expect(await post()).toMatchObject({ error: null, response: { status: 200 } });
  expect((await post()).error).toMatch(/^receiver.invalid resolves to a loopback address/);
  expect(seen.connections).toBe(1);
});

it('does not fall back from an allowed address to a refused one', async () => {
  const { post, seen } = await setUp(['127.0.0.2'], async () => found('127.0.0.1', '127.0.0.2'));
  expect((await post()).response).toBeNull();
  expect(seen.connections).toBe(0);
});

it('says so when a name does not resolve', async () => {
  const { post } = await setUp([], () =>
    Promise.reject(Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' })),
  );
  expect((await post()).error).toBe('The host name does not resolve.');
});

it('counts the look-up toward the timeout', async () => {
  const { post } = await setUp([], () => new Promise(() => {}), 100);
  expect((await post()).error).toBe('No reply came within 0.1 seconds.');
});

it('takes a 2xx whose body never ends for a success', async () => {
  const { post } = await setUp(
    ['127.0.0.1'],
    async () => found('127.0.0.1'),
    3000,
    (_, response) => response.write('so far'),
  );
  expect(await post()).toMatchObject({ error: null, response: { body: 'so far', truncated: true } });
});
