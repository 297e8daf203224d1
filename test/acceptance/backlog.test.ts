import { expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { startStowage } from '../support/stowage.ts';

test("a backlog pauses its own workspace's new uploads, and loses none that were admitted", async () => {
  const stowage = await startStowage({ env: { STOWAGE_MAX_BACKLOG: '3' }, args: ['--role', 'api,edge'] });
  const [api, other] = [await stowage.workspace(), await stowage.workspace()];
  const admitted = await api.session();
  const { files } = (await api.direct(['a', 'b', 'c'].map((name) => [`${name}.txt`, name]))).body;

  await expect.poll(async () => (await api.createSession()).status).toBe(503);
  const refusal = await api.direct([['d.txt', 'd']]);
  expectError(refusal, 503, 'UNAVAILABLE', /waiting to be scanned/);
  expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(0);
  await other.session();
  expect([
    (await api.put(admitted.uploadUrl)).status,
    (await api.complete(admitted.uploadId)).status,
  ]).toEqual([200, 202]);

  await stowage.stop();
  stowage.options.args = [];
  await stowage.start();
  for (const { uploadId } of [...files, admitted])
    expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
  await expect.poll(async () => (await api.createSession()).status).toBe(201);
});
