// The entry of the scanning thread. Scans run side by side, taking turns.
import { parentPort, workerData } from 'node:worker_threads';
import { errorCode, errorMessage } from '../../failures.ts';
import type { EndsTarget, ScanTarget, ScanVerdict } from '../scanner.ts';
import { Blocklist } from './blocklist.ts';
import { limitsFor, ScanBudget } from './scan-budget.ts';
import { scanEnds, scanFile } from './scan-file.ts';
import { takingTurns } from './turns.ts';

export interface ScanRequest {
  id: number;
  target: ScanTarget | EndsTarget;
}

export type ThreadMessage =
  | { kind: 'ready' }
  /** A long scan says so now and then, which tells it from a stuck one. */
  | { kind: 'progress'; id: number }
  | { kind: 'verdict'; id: number; verdict: ScanVerdict | undefined }
  | { kind: 'error'; id: number; message: string; code: string | undefined };

const PROGRESS_INTERVAL_MS = 1000;

const blocklist = new Blocklist(workerData as SharedArrayBuffer);

function send(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

parentPort?.on('message', async ({ id, target }: ScanRequest) => {
  let reportedAt = performance.now();
  function reportProgress(): void {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    send({ kind: 'progress', id });
  }
  try {
    const verdict = await takingTurns(target.workspaceId, reportProgress, (pause) => {
      const scan = { blocklist, budget: new ScanBudget(limitsFor(target.size), pause) };
      return 'ends' in target ? scanEnds(target, scan) : scanFile(target, scan);
    });
    send({ kind: 'verdict', id, verdict });
  } catch (error) {
    send({ kind: 'error', id, message: errorMessage(error), code: errorCode(error) });
  }
});

send({ kind: 'ready' });
