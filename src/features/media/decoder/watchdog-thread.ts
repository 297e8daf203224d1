/** Ends its process once that uses too much memory or loses its server. Decoders block the main thread. */
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { MIB, OUT_OF_MEMORY } from './protocol.ts';

const LOOK_EVERY_MS = 10;

/** The allowance in MiB, or 0 between tasks. */
const { allowance, serverPid } = workerData as { allowance: Int32Array; serverPid: number };

for (;;) {
  const allowed = Atomics.load(allowance, 0);
  if (allowed > 0 && process.memoryUsage.rss() > allowed * MIB) {
    writeSync(2, OUT_OF_MEMORY);
    break;
  }
  if (process.ppid !== serverPid) break;
  Atomics.wait(allowance, 0, allowed, allowed > 0 ? LOOK_EVERY_MS : undefined);
}
process.kill(process.pid, 'SIGKILL');
