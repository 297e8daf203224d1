import { beforeAll, expect, it } from 'vitest';
import { send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { isScaled } from '../support/stack.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { HOUR, SECOND, times } from '../support/values.ts';
import { addEndpoint, type Endpoint } from '../support/webhook-endpoint.ts';

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const hang = () => {};

it('an event survives a receiver outage and a SIGKILL, and its late retry carries a URL that works', async () => {
  const endpoint = await addEndpoint(owner);
  await endpoint.receiver.stop();
  const { file } = await owner.client.upload();
  await endpoint.attempted();
  await stowage.kill();
  await stowage.start();
  await stowage.advanceClock(3 * HOUR);
  await expect
    .poll(async () => stowage.now() - Date.parse((await endpoint.attempted()).attempts[0].startedAt))
    .toBeLessThan(HOUR);
  await endpoint.receiver.start();
  await stowage.advanceClock(HOUR);
  const request = await endpoint.receiver.request(1);
  expect(endpoint.verify(request).data).toMatchObject({ fileId: file.fileId });
  expect((await send(file.url)).status).toBe(410);
  expect((await send(request.event.data.url)).bytes.toString()).toBe('hello');
});

it('an attempt whose process is killed is made again, with the same id', async () => {
  const endpoint = await addEndpoint(owner, {}, hang);
  await owner.client.upload();
  const first = await endpoint.receiver.request(1);
  await stowage.kill();
  const [lease] = await stowage.sql(
    `select next_attempt_at from webhook_deliveries where webhook_id = '${endpoint.id}'`,
  );
  endpoint.receiver.respond = 200;
  await stowage.start();
  // On PostgreSQL another process might still be at it, so the lease must lapse first.
  if (isScaled) await stowage.advanceClock(30 * SECOND);
  expect((await endpoint.receiver.request(2)).event.id).toBe(first.event.id);
  const { delivery, attempts } = await endpoint.attempted();
  expect(delivery).toMatchObject({ status: 'delivered', attemptCount: 1 });
  expect(Date.parse(attempts[0].startedAt) >= Number(lease.next_attempt_at)).toBe(isScaled);
});

it('a shutdown hands back an attempt that hangs, without counting it as a failure', async () => {
  const endpoint = await addEndpoint(owner, {}, hang);
  await owner.client.upload();
  await endpoint.receiver.request(1);
  const code = await stowage.stop();
  const rows = await stowage.sql(
    `select leased_by, status from webhook_deliveries where webhook_id = '${endpoint.id}'`,
  );
  endpoint.receiver.respond = 200;
  await stowage.start();
  expect([code, rows]).toEqual([0, [{ leased_by: null, status: 'pending' }]]);
  expect((await endpoint.attempted()).attempts).toMatchObject([{ succeeded: true }]);
});

/** The ids are UUIDs, as the API promises: the start of the endpoint's, and a number. */
async function addBacklog({ id }: Endpoint, count: number) {
  await stowage.sql(
    `insert into webhook_deliveries (id, webhook_id, event_id, type, data, status, next_attempt_at, attempt_count, failures, is_erased, created_at)
     with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${count})
     select '${id.slice(0, 24)}' || (100000000000 + n), '${id}', 'event-' || n, 'file.deleted', '{}', 'pending', n, 0, 0, 0, n from numbers`,
  );
}

it('backlogs at slow and dead endpoints hold up no other, and a silent receiver gets 15 seconds', async () => {
  const slow = await times(10, () => addEndpoint(owner, {}, hang));
  const [dead, healthy] = await times(2, () => addEndpoint(owner));
  await dead.receiver.stop();
  for (const endpoint of [...slow, dead]) await addBacklog(endpoint, 1000);
  await Promise.all(slow.map(({ receiver }) => receiver.request(1)));

  await times(20, () => owner.client.uploadDirect());
  await expect.poll(() => healthy.receiver.events('file.uploaded').length).toBe(20);
  for (const endpoint of slow) expect(endpoint.receiver.events('file.uploaded')).toEqual([]);

  const oldest = () => slow[0].detail(`${slow[0].id.slice(0, 24)}100000000001`);
  await expect.poll(async () => (await oldest()).attempts.length).toBe(1);
  const [attempt] = (await oldest()).attempts;
  expect(attempt).toMatchObject({ response: null, error: 'No reply came within 15 seconds.' });
  expect(attempt.durationMs).toBeGreaterThan(14_900);
});

it.runIf(isScaled)(
  'workers share a backlog without sending anything twice, whichever process recorded it',
  async () => {
    const api = await startStowage({
      args: ['--role', 'api,edge'],
      env: { ...stowage.env, STOWAGE_PUBLIC_URL: undefined },
    });
    const worker = await startStowage({ args: ['--role', 'worker'], env: stowage.env, movableClock: true });
    await worker.advanceClock(stowage.now() - Date.now());
    const endpoint = await addEndpoint(owner);
    await addBacklog(endpoint, 600);
    await send(`${api.url}/api/v1/workspaces/${owner.workspaceId}${endpoint.path}/test`, {
      method: 'POST',
      headers: { cookie: owner.cookie },
    });
    await endpoint.receiver.event('webhook.test');
    await expect.poll(() => endpoint.deliveries('?status=pending')).toEqual([]);
    expect(endpoint.receiver.requests).toHaveLength(601);
  },
);

it('logs no error along the way', () => {
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
});
