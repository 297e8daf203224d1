import { expect, onTestFinished, test } from 'vitest';
import { HOUR } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';
import { startCluster } from './processes.ts';

test('a clock set forward gives no delivery that is under way to another worker', async () => {
  const { processes, clients, dispose } = await startCluster([
    { movableClock: true },
    { movableClock: true },
  ]);
  onTestFinished(dispose);
  const [stowage] = processes;
  const unanswered = [];
  const receiver = await startReceiver((response) => unanswered.push(response));
  await receiver.register(stowage, clients[0], '--event', 'file.uploaded');
  await clients[0].upload();
  await receiver.request(1);

  await Promise.all(processes.map((process) => process.advanceClock(HOUR)));
  const owed = () => stowage.sql('select next_attempt_at from webhook_deliveries where ended_at is null');
  await expect.poll(async () => Number((await owed())[0].next_attempt_at) - stowage.now()).toBeGreaterThan(0);
  for (const response of unanswered) response.end();
  await expect.poll(owed).toEqual([]);
  expect(receiver.requests).toHaveLength(1);
});
