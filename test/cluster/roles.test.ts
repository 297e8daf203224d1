import { expect, onTestFinished, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { storedJobs } from '../support/jobs.ts';
import { at, expectServed, startCluster } from './processes.ts';

test('api, edge and worker run apart, and each does only its own part', async () => {
  const cluster = await startCluster(['api', 'edge', 'worker'].map((role) => ({ args: ['--role', role] })));
  onTestFinished(cluster.dispose);
  const [api, edge, worker] = cluster.processes;
  const [client, ...misdirected] = cluster.clients;
  for (const { url } of cluster.processes) {
    for (const path of ['/healthz', '/readyz']) expect((await send(url + path)).status).toBe(200);
  }
  for (const other of misdirected)
    expectError(await send(`${other.baseUrl}/api/v1/public/whoami`), 404, 'NOT_FOUND');
  expect(await worker.stop()).toBe(0);

  const { uploadId, uploadUrl } = await client.session();
  expectError(await client.put(at(api, uploadUrl)), 404, 'NOT_FOUND');
  expect((await client.put(at(edge, uploadUrl))).status).toBe(200);
  expect((await client.complete(uploadId)).status).toBe(202);
  expect(await storedJobs(api.env.STOWAGE_DATABASE_URL)).toMatchObject([{ state: 'created' }]);

  await worker.start();
  const { file } = await client.settled(uploadId);
  await expectServed(at(edge, file.url), 'hello');
  for (const other of [api, worker]) expectError(await send(at(other, file.url)), 404, 'NOT_FOUND');
  expect((await client.uploadDirect()).session.status).toBe('COMPLETED');
});
