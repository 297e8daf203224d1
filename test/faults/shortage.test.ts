import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { Client as Connection } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { jpeg, png } from '../fixtures/index.ts';
import { send } from '../support/client.ts';
import { newOwner, PASSWORD } from '../support/dashboard.ts';
import { type Stowage, startStowage } from '../support/stowage.ts';
import { MIB, numberedText } from '../support/values.ts';

const LIMIT = 256;

/** Gives `use` a way to have idle connections take every descriptor, and frees them afterwards. */
async function duringShortage(stowage: Stowage, use: (exhaust: () => Promise<void>) => Promise<void>) {
  const open = () => readdirSync(`/proc/${stowage.pid}/fd`).length;
  const idle = () => connect(stowage.port, '127.0.0.1').on('error', () => {});
  const sockets = Array.from({ length: 300 }, idle);
  await use(() => expect.poll(() => sockets.push(idle()) && open()).toBe(LIMIT));
  for (const socket of sockets) socket.destroy();
  await expect.poll(open).toBeLessThan(LIMIT / 2);
}

test.skipIf(process.platform !== 'linux')(
  'with no descriptor free, the first use of each part gives 503, and works afterwards',
  async () => {
    const stowage = await startStowage({ wrapper: ['sh', '-c', `ulimit -n ${LIMIT} && exec "$@"`, 'sh'] });
    const { client: api, email } = await newOwner(stowage);
    const image = (await api.upload('a.png', png(400, 400), { isPublic: true })).file;
    const script = /src="(\/assets\/.+?\.js)"/.exec(
      (await send(stowage.url)).bytes.toString(),
    )?.[1] as string;
    const content = numberedText(3 * MIB);
    const { uploadId, uploadUrl } = await api.session({ size: content.length });
    await stowage.stop();
    await stowage.start();

    // Opened beforehand, since the server can accept no other.
    const [dashboard, cdn] = [stowage.url, image.url].map(
      (url) => new Connection(new URL(url).origin, { keepAliveTimeout: 60_000 }),
    );
    onTestFinished(async () => void (await Promise.all([dashboard.destroy(), cdn.destroy()])));
    async function statusOf(url: string, options = {}) {
      const { origin, pathname, search } = new URL(url, stowage.url);
      const connection = origin === stowage.url ? dashboard : cdn;
      const { statusCode, headers, body } = await connection.request({
        method: 'GET',
        path: pathname + search,
        ...options,
      });
      const text = await body.text();
      if (statusCode === 503) {
        expect(JSON.parse(text).error).toBe('UNAVAILABLE');
        expect(headers).toMatchObject({ 'retry-after': '5', 'cache-control': 'no-store' });
        expect(headers['content-encoding']).toBeUndefined();
      }
      return statusCode;
    }
    const uses: Record<string, [string, object?]> = {
      signIn: [
        '/api/v1/auth/sign-in/email',
        {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ email, password: PASSWORD }),
        },
      ],
      thumbnail: [`${image.url}?variant=thumb_64`],
      openapi: ['/api/v1/openapi.json'],
      reference: ['/docs'],
      page: ['/sign-in'],
      asset: [script, { headers: { 'accept-encoding': 'gzip' } }],
      download: [image.url],
      upload: [uploadUrl, { method: 'PUT', headers: { 'content-type': 'text/plain' }, body: content }],
    };
    async function expectEach(status: number, before = async () => {}) {
      for (const [name, use] of Object.entries(uses)) {
        await before();
        expect.soft(await statusOf(...use), name).toBe(status);
      }
    }

    for (const url of [stowage.url, image.url]) await statusOf(new URL('/healthz', url).href);
    await duringShortage(stowage, (exhaust) => expectEach(503, exhaust));
    await expectEach(200);
    await api.complete(uploadId);
    expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
    expect((await api.upload('a.png', jpeg)).session.failureReason).toContain('JPEG');

    // The decoder is loaded by now, and must not blame the image.
    const larger = `${image.url}?variant=thumb_160`;
    await duringShortage(stowage, async (exhaust) => {
      await exhaust();
      expect(await statusOf(larger)).toBe(503);
    });
    expect(await statusOf(larger)).toBe(200);
  },
);
