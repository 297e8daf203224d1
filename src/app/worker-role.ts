import { PURGE_PROJECT } from '../features/projects/index.ts';
import { workOnBlobRemovals } from '../platform/blobs/blob-removal.ts';
import { MINUTE } from '../platform/clock.ts';
import { pruneRateHits } from '../platform/rate-limits/shared-window.ts';
import type { Services } from '../platform/services.ts';
import { workOnDeletedWorkspaces } from './delete-workspace.ts';
import { scheduleTraceErasure } from './erase-traces.ts';
import { FEATURES } from './features.ts';

/** Returns the function that stops what the queue's own `close` does not. */
export async function startWorker(services: Services): Promise<() => Promise<void>> {
  const { queue, db, clock } = services;
  for (const feature of FEATURES) feature.work?.(services);
  workOnBlobRemovals(services);
  scheduleTraceErasure(services);
  workOnDeletedWorkspaces(services);
  queue.work(PURGE_PROJECT, async ({ projectId }) => {
    for (const feature of FEATURES) await feature.purgeProject?.(services, projectId);
  });
  queue.schedule({
    name: 'prune-rate-hits',
    everyMs: 10 * MINUTE,
    run: () => pruneRateHits(db, clock.now()),
  });
  const stoppers = FEATURES.flatMap((feature) => feature.startOwnWork?.(services) ?? []);
  await queue.startWorking();
  return async () => {
    await Promise.all(stoppers.map((stop) => stop()));
  };
}

/** Jobs are not part of a backup: after a restore, the rows say what work is owed. */
export async function resumeOwedWork(services: Services): Promise<void> {
  for (const feature of FEATURES) await feature.resumeOwedWork?.(services);
}
