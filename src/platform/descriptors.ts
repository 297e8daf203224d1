/** Two things do lasting harm when they run out of file descriptors halfway, so they check for enough first. */
import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Throws `EMFILE` unless this many more files can be open at once. */
function checkDescriptors(count = 16): void {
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

/**
 * Loads a package that is installed beside the bundle. Node remembers a package.json that it could not open as
 * missing. The load is synchronous, so that no new connection takes the descriptors after the check.
 */
export function loadNativePackage<Exports>(name: string): Exports {
  checkDescriptors();
  return createRequire(import.meta.url)(name);
}
