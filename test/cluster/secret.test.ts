import { expect, onTestFinished, test } from 'vitest';
import { verifyWebhook } from '../../sdk/src/webhooks.ts';
import { send } from '../support/client.ts';
import type { Stowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';
import { at, startCluster } from './processes.ts';

test('STOWAGE_SECRET is replaced one process at a time, and each accepts what the other signs throughout', async () => {
  const { processes, clients, dispose } = await startCluster([{}, {}]);
  onTestFinished(dispose);
  const [one, other] = processes;
  const receiver = await startReceiver();
  const { secret } = await receiver.register(one, clients[0]);
  const { file } = await clients[0].upload();
  const old = one.env.STOWAGE_SECRET;
  const changed = { STOWAGE_SECRET: 'n'.repeat(32), STOWAGE_PREVIOUS_SECRET: old };
  const restart = (process: Stowage) => process.stop().then(() => process.start(changed));
  const statusesOf = (url: string) =>
    Promise.all(processes.map(async (process) => (await send(at(process, url))).status));
  const expectRefusal = async (env: object, cause: string) =>
    expect(await one.run(['secret', 'rotate'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  async function crossCheck() {
    for (const client of clients)
      expect(await statusesOf((await client.get(`/files/${file.fileId}/access`)).body.access.url)).toEqual([
        200, 200,
      ]);
  }

  await expectRefusal({}, 'STOWAGE_SECRET is the current secret');
  await restart(one);
  await crossCheck();
  await expectRefusal({}, `:${other.port}`);
  await restart(other);

  let isRotating = true;
  const rotation = one.arrange(['secret', 'rotate']).finally(() => {
    isRotating = false;
  });
  while (isRotating) await crossCheck();
  expect(await rotation).toMatchObject({ resealed: 1 });
  expect(await statusesOf(file.url)).toEqual([200, 200]);

  await one.arrange(['secret', 'retire']);
  expect(await statusesOf(file.url)).toEqual([403, 403]);
  await crossCheck();
  await expectRefusal(
    { STOWAGE_SECRET: old, STOWAGE_PREVIOUS_SECRET: changed.STOWAGE_SECRET },
    'was retired',
  );

  await Promise.all(processes.map((process) => process.stop()));
  await one.start({ STOWAGE_PREVIOUS_SECRET: undefined });
  const fileId = (await clients[0].upload()).file.fileId;
  const event = await receiver.event('file.uploaded', { fileId });
  const { raw, signature } = receiver.requests.find((request) => request.event.id === event.id);
  expect(await verifyWebhook(raw, signature, secret)).toEqual(event);
});
