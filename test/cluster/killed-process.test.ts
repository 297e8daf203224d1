import { randomUUID } from 'node:crypto';
import { expect, inject, test } from 'vitest';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';
import { at, expectServed, startCluster } from './processes.ts';

const TAKE_OVER_LIMIT_MS = 90_000;

test.concurrent.for([0, 1])(
  'killing process %i mid-load loses nothing, and the other finishes its work',
  { timeout: 240_000 },
  async (victim, { onTestFinished }) => {
    const scanner = await startTcpProxy(inject('services').clamd);
    onTestFinished(scanner.dispose);
    const members = [0, 1].map((n) => ({ env: n === victim ? { STOWAGE_CLAMD: scanner.url } : {} }));
    const { processes, clients, dispose } = await startCluster(members);
    onTestFinished(dispose);
    const [survivor, client] = [processes[1 - victim], clients[1 - victim]];

    let killed = false;
    let sending = true;
    /** As a client behind a load balancer would, repeats at the survivor what the victim left unanswered. */
    const on = (n, call) =>
      call(n).catch((error) => (killed && n === victim ? call(1 - victim) : Promise.reject(error)));
    const acknowledged = new Map<string, string>();
    const sender = async (_, index) => {
      const [near, far] = [index % 2, 1 - (index % 2)];
      while (sending) {
        const content = randomUUID();
        const { uploadId, uploadUrl } = await on(near, (n) => clients[n].session({ size: content.length }));
        expect((await on(far, (n) => client.put(at(processes[n], uploadUrl), content))).status).toBe(200);
        expect((await on(near, (n) => clients[n].complete(uploadId))).status).toBe(202);
        acknowledged.set(uploadId, content);
      }
    };
    const load = Promise.all(Array.from({ length: 4 }, sender));
    const whileLoaded = (read, count) =>
      Promise.race([load, expect.poll(read).toBeGreaterThanOrEqual(count)]);

    await whileLoaded(() => acknowledged.size, 12);
    // With its scans held up, the victim is sure to die in the middle of jobs.
    scanner.stall();
    await whileLoaded(scanner.stalled, 2);
    killed = true;
    await processes[victim].kill();
    const killedAt = Date.now();
    await whileLoaded(() => acknowledged.size, acknowledged.size + 12);
    sending = false;
    await load;

    const unfinished = () => survivor.sql(`select id from upload_sessions where status = 'PROCESSING'`);
    await expect
      .poll(unfinished, { interval: 500, timeout: killedAt + TAKE_OVER_LIMIT_MS - Date.now() })
      .toEqual([]);
    for (const [uploadId, content] of acknowledged)
      await expectServed((await client.settled(uploadId)).file.url, content);
    const counted = await survivor.sql('select sum(uploads)::int as uploads from usage_days');
    expect(counted).toEqual([{ uploads: acknowledged.size }]);
  },
);
