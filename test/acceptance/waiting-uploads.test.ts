import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import type { Client } from '../support/client.ts';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';
import { useStowage } from '../support/stowage.ts';
import { HOUR, numberedText, times } from '../support/values.ts';

/** A clamd that finds every file clean. It can be down, or keep back its answers about files that say "slow". */
const clamd = {
  isDown: false,
  refusals: 0,
  held: undefined as Socket[] | undefined,
  scanned: [] as string[],
  server: createServer((socket) => {
    socket.on('error', () => {});
    if (clamd.isDown) {
      clamd.refusals++;
      return void socket.destroy();
    }
    let request = '';
    socket.setEncoding('latin1').on('data', (text) => {
      request += text;
      if (request === 'zPING\0') return void socket.end('PONG\0');
      if (!request.endsWith('\0\0\0\0')) return;
      const [name] = /slow-\d+/.exec(request) ?? [];
      if (name) clamd.scanned.push(name);
      if (name && clamd.held) clamd.held.push(socket);
      else socket.end('stream: OK\0');
    });
  }),
};
let s3: Awaited<ReturnType<typeof startTcpProxy>> | undefined;

beforeAll(async () => {
  await once(clamd.server.listen(0, '127.0.0.1'), 'listening');
  const services = inject('services');
  s3 = services && (await startTcpProxy(services.s3.endpoint));
});
afterAll(() => Promise.all([s3?.dispose(), clamd.server.close()]));

const stowage = useStowage({
  movableClock: true,
  env: () => ({
    STOWAGE_CLAMD: `tcp://127.0.0.1:${clamd.server.address().port}`,
    ...(s3 && { STOWAGE_S3_ENDPOINT: new URL(s3.url).origin }),
  }),
});

const send = async (api: Client, content: string | Buffer) =>
  (await api.direct([['a.txt', content]])).body.uploadId;

async function expectCompleted(api: Client, ids: string[]) {
  for (const id of ids) expect((await api.settled(id)).session.status).toBe('COMPLETED');
}

test("forty slow scans hold up no other workspace's file, and each runs once however long it takes", async () => {
  const [busy, other] = [await stowage.workspace(), stowage.first];
  clamd.held = [];
  const ids = await times(40, (n) => send(busy, `slow-${n}`));
  await expect.poll(() => clamd.held.length).toBe(30);
  expect((await other.uploadDirect()).session.status).toBe('COMPLETED');

  // The schedule that forgets rate limits shows when the schedules have run.
  await stowage.sql(`insert into rate_hits (id, bucket, expires_at) values ('marker', '', 0)`);
  await stowage.advanceClock(2 * HOUR);
  await expect.poll(() => stowage.sql('select id from rate_hits')).toEqual([]);
  expect((await other.uploadDirect()).session.status).toBe('COMPLETED');
  expect(clamd.scanned).toHaveLength(30);

  const { held } = clamd;
  clamd.held = undefined;
  for (const socket of held) socket.end('stream: OK\0');
  await expectCompleted(busy, ids);
  expect([clamd.scanned.length, new Set(clamd.scanned).size]).toEqual([40, 40]);
});

test('without clamd files wait unread and unlogged, and complete when it is back, with the clock set back', async () => {
  const api = stowage.first;
  const size = 100_000;
  const linesBefore = stowage.logs().length;
  const jobLines = () =>
    stowage
      .logs()
      .slice(linesBefore)
      .flatMap(({ job, msg }) => (job ? [msg] : []));
  clamd.isDown = true;
  const first = await send(api, numberedText(size, 'first:'));
  await expect.poll(jobLines).toHaveLength(1);

  const readBefore = s3?.answeredBytes() ?? 0;
  const ids = await times(20, (n) => send(api, numberedText(size, `${n}:`)));
  const { refusals } = clamd;
  await expect.poll(() => clamd.refusals).toBeGreaterThanOrEqual(refusals + 3);
  if (s3) expect(s3.answeredBytes() - readBefore).toBeLessThan(size);
  expect(await api.status(first)).toBe('PROCESSING');

  await stowage.advanceClock(-HOUR);
  clamd.isDown = false;
  await expectCompleted(api, [first, ...ids]);
  if (s3) expect(s3.answeredBytes() - readBefore).toBeGreaterThan(ids.length * size);
  expect(jobLines()).toEqual(['Jobs are paused until a service is back', 'Jobs have resumed']);
});
