// The entry of the scanning thread. Scans run side by side, taking turns through their budgets.
import { parentPort, workerData } from 'node:worker_threads';
import { errorCode, errorMessage } from '../../failures.ts';
import { Blocklist } from './blocklist.ts';
import { limitsFor, ScanBudget } from './scan-budget.ts';
import { scanFile } from './scan-file.ts';
import type { ScanRequest, ThreadMessage } from './thread-messages.ts';

const PROGRESS_INTERVAL_MS = 1000;

const blocklist = new Blocklist(workerData as SharedArrayBuffer);

function send(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

parentPort?.on('message', async ({ id, target }: ScanRequest) => {
  let reportedAt = performance.now();
  const budget = new ScanBudget(limitsFor(target.size), () => {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    send({ kind: 'progress', id });
  });
  try {
    send({ kind: 'verdict', id, verdict: await scanFile(target, { blocklist, budget }) });
  } catch (error) {
    send({ kind: 'error', id, message: errorMessage(error), code: errorCode(error) });
  }
});

send({ kind: 'ready' });
