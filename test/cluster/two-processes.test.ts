import { afterAll, beforeAll, expect, test } from 'vitest';
import { digestOf } from '../contract/blobs.ts';
import { Client, expectError, send } from '../support/client.ts';
import { storedJobs } from '../support/jobs.ts';
import { at, expectServed, startCluster } from './processes.ts';

let cluster: Awaited<ReturnType<typeof startCluster>>;

beforeAll(async () => {
  cluster = await startCluster([{}, {}]);
});
afterAll(() => cluster?.dispose());

async function newWorkspace(options?) {
  const ids = await cluster.processes[0].workspace(options);
  return cluster.processes.map(({ url }) => new Client(url, ids));
}

/** Runs `call` many times at once, turn about on each process. */
const race = (clients, count, call) =>
  Promise.all(Array.from({ length: count }, (_, n) => call(clients[n % 2])));
const tally = (replies, status) => replies.filter((reply) => reply.status === status).length;

test('starting together on an empty database makes one schema and one first workspace', async () => {
  expect(await cluster.processes[0].sql('select name from workspaces')).toHaveLength(1);
  expect(cluster.processes.filter((process) => process.first)).toHaveLength(1);
  for (const process of cluster.processes) {
    expect((await send(`${process.url}/readyz`)).status).toBe(200);
    expect(process.logs().filter(({ level }) => level === 'warn' || level === 'error')).toEqual([]);
  }
});

test('a session made on one is uploaded to the other, completed on the first and served by both', async () => {
  const [one, other] = cluster.clients;
  const { uploadId, uploadUrl } = await one.session();
  expect((await other.put(at(cluster.processes[1], uploadUrl))).status).toBe(200);
  expect((await one.complete(uploadId)).status).toBe(202);
  const { file } = await other.settled(uploadId);
  for (const process of cluster.processes) await expectServed(at(process, file.url), 'hello');

  expect((await one.delete(`/files/${file.fileId}`)).status).toBe(200);
  expect((await send(at(cluster.processes[1], file.url))).status).toBe(404);
});

test('sixty creates at once on the free plan give exactly ten sessions', async () => {
  const clients = await newWorkspace({ plan: 'free' });
  const replies = await race(clients, 60, (client) => client.createSession());
  expect(tally(replies, 201)).toBe(10);
  for (const reply of replies.filter(({ status }) => status !== 201)) expectError(reply, 429, 'RATE_LIMITED');
  const rows = `select id from upload_sessions where workspace_id = '${clients[0].workspaceId}'`;
  expect(await cluster.processes[0].sql(rows)).toHaveLength(10);
});

test('racing direct uploads never overshoot the monthly quota', async () => {
  const clients = await newWorkspace({ limits: { 'monthly-uploads': 7 } });
  const replies = await race(clients, 20, (client) => client.direct([['a.txt', 'hello']]));
  expect(tally(replies, 202)).toBe(7);
  expect(tally(replies, 402) + tally(replies, 429)).toBe(13);
});

test('racing completes count once', async () => {
  const clients = await newWorkspace();
  const { uploadId, uploadUrl } = await clients[0].session();
  await clients[0].put(uploadUrl);
  expect(tally(await race(clients, 20, (client) => client.complete(uploadId)), 202)).toBe(20);
  await clients[1].settled(uploadId);

  const [process] = cluster.processes;
  await expect.poll(() => storedJobs(process.env.STOWAGE_DATABASE_URL)).toEqual([]);
  const ofWorkspace = `where workspace_id = '${clients[0].workspaceId}'`;
  expect(await process.sql(`select id from files ${ofWorkspace}`)).toHaveLength(1);
  expect(
    await process.sql(
      `select sum(uploads)::int as uploads, sum(bytes)::int as bytes from usage_days ${ofWorkspace}`,
    ),
  ).toEqual([{ uploads: 1, bytes: 5 }]);
});

test('of PUTs that race a complete, the one that is served is the one that was hashed', async () => {
  const [one, other] = cluster.clients;
  const before = await cluster.processes[0].blobs();
  const { uploadId, uploadUrl, fileId } = await one.session();
  await one.put(uploadUrl, 'put 0');
  const puts = [1, 2, 3, 4, 5, 6].map((n) => one.put(at(cluster.processes[n % 2], uploadUrl), `put ${n}`));
  await Promise.race(puts);
  expect((await other.complete(uploadId)).status).toBe(202);
  const replies = await Promise.all(puts);
  expect(tally(replies, 200) + tally(replies, 409)).toBe(6);

  const { bytes } = await send((await one.settled(uploadId)).file.url);
  expect((await one.get(`/files/${fileId}`)).body.file.sha256).toBe(await digestOf([bytes]));
  const added = async () => (await cluster.processes[0].blobs()).filter((key) => !before.includes(key));
  await expect.poll(added).toHaveLength(1);
});

test('a key revoked by a command stops working on both at once', async () => {
  const clients = await newWorkspace();
  expect(tally(await race(clients, 2, (client) => client.get('/public/whoami')), 200)).toBe(2);
  const { apiKeyId } = (await clients[0].get('/public/whoami')).body;
  await cluster.processes[0].json(['keys', 'revoke', apiKeyId, '--workspace', clients[0].workspaceId]);
  expect(tally(await race(clients, 2, (client) => client.get('/public/whoami')), 401)).toBe(2);
});
