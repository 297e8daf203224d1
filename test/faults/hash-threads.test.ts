import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { openRequest } from '../support/slow-request.ts';
import { startStowage } from '../support/stowage.ts';
import { MIB, numberedText, sha256 } from '../support/values.ts';

const canCountThreads = process.platform === 'linux' && availableParallelism() > 1;

test.runIf(canCountThreads)(
  'overlapping uploads are hashed on a thread each, and the spare one ends',
  async () => {
    const stowage = await startStowage();
    const api = stowage.first;
    const threads = () => readdirSync(`/proc/${stowage.pid}/task`).length;
    const content = numberedText(4 * MIB);
    await api.upload('first.txt', content);
    const before = threads();

    for (const _round of [1, 2]) {
      const puts = [];
      for (const _upload of [1, 2]) {
        const { uploadUrl } = await api.session({ size: content.length, sha256: sha256(content) });
        puts.push(openRequest('PUT', uploadUrl, { 'content-type': 'text/plain' }));
        await puts.at(-1).write(content.subarray(0, 3 * MIB));
      }
      await expect.poll(threads).toBe(before + 1);
      for (const put of puts) expect((await put.end(content.subarray(3 * MIB))).status).toBe(200);
      await expect.poll(threads).toBe(before);
    }
  },
);
