import type { Transaction } from '../../../platform/database/database.ts';
import type { Job, Queue } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';

/** Only a nudge from a process that is not a worker. What is owed is in the rows. */
const WAKE_DELIVERY: Job<{ webhookId: string }> = { name: 'wake-webhook-delivery', concurrency: 8 };

const localWorkers = new WeakMap<Queue, (webhookId: string) => void>();
const wokenIn = new WeakMap<Transaction, Set<string>>();

export function onWake({ queue }: Services, wake: (webhookId: string) => void): void {
  localWorkers.set(queue, wake);
  queue.work(WAKE_DELIVERY, async ({ webhookId }) => wake(webhookId));
}

/** Has a worker look at the endpoint's deliveries as soon as the transaction commits. */
export async function wakeDelivery({ queue }: Services, tx: Transaction, webhookId: string): Promise<void> {
  const woken = wokenIn.get(tx) ?? new Set();
  if (woken.has(webhookId)) return;
  wokenIn.set(tx, woken.add(webhookId));
  const wake = localWorkers.get(queue);
  if (wake) tx.afterCommit(() => wake(webhookId));
  else await queue.enqueue(tx, WAKE_DELIVERY, { webhookId });
}
