/** Starting a thread or a process does lasting harm if descriptors run out halfway, so it checks for enough first. */
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Throws `EMFILE` unless this many more files can be open at once. */
export function checkDescriptors(count = 16): void {
  const descriptor = openSync(devNull, 'r');
  try {
    if (count > 1) checkDescriptors(count - 1);
  } finally {
    closeSync(descriptor);
  }
}

/** A thread that fails to start keeps a descriptor for ever. */
export function startWorker(url: URL, options: WorkerOptions): Worker {
  checkDescriptors();
  return new Worker(url, options);
}
