import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { Client as Connection } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { jpeg, png } from '../fixtures/index.ts';
import { send } from '../support/client.ts';
import { newOwner, PASSWORD } from '../support/dashboard.ts';
import { type Stowage, startStowage } from '../support/stowage.ts';
import { MIB, numberedText } from '../support/values.ts';

const LIMIT = 256;

/** Idle connections that take the server's descriptors. */
function idleConnections(stowage: Stowage) {
  const sockets: Socket[] = [];
  const open = () => readdirSync(`/proc/${stowage.pid}/fd`).length;
  const add = () => sockets.push(connect(stowage.port, '127.0.0.1').on('error', () => {}));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
  });
  return {
    async takeAll() {
      while (sockets.length < 300) add();
      await expect.poll(() => add() && open()).toBe(LIMIT);
    },
    async freeOne() {
      const socket = sockets.find(({ readyState }) => readyState === 'open') as Socket;
      await once(socket.end(), 'close');
    },
    async freeAll() {
      for (const socket of sockets.splice(0)) socket.destroy();
      await expect.poll(open).toBeLessThan(LIMIT / 2);
    },
  };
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

    for (const url of [stowage.url, image.url]) await statusOf(new URL('/healthz', url).href);
    const idle = idleConnections(stowage);
    for (const [name, use] of Object.entries(uses)) {
      await idle.takeAll();
      expect(await statusOf(...use), name).toBe(503);
      // On the way, a part gets some of the descriptors that it needs, and fails half loaded.
      let status = 503;
      for (let freed = 0; freed < 40 && status === 503; freed++) {
        await idle.freeOne();
        status = await statusOf(...use);
      }
      expect(status, name).toBe(200);
      await idle.freeAll();
    }
    await api.complete(uploadId);
    expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
    expect((await api.upload('a.png', jpeg)).session.failureReason).toContain('JPEG');

    // The decoder is loaded by now, and must not blame the image.
    const larger = `${image.url}?variant=thumb_160`;
    await idle.takeAll();
    expect(await statusOf(larger)).toBe(503);
    await idle.freeAll();
    expect(await statusOf(larger)).toBe(200);
  },
);
