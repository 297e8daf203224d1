import { DAY, HOUR } from '../platform/clock.ts';
import { runSchedules } from '../platform/queue/run-schedules.ts';
import type { Services } from '../platform/services.ts';
import type { Basics } from './adapters.ts';
import { Closers } from './closers.ts';
import { lockDataDirectory, prepareDataDirectory } from './data-directory.ts';
import { startHttpServer } from './http-server.ts';
import { createMetrics } from './metrics/index.ts';
import { openServices } from './open-services.ts';
import type { ServerRole } from './roles.ts';
import { startWorker } from './worker-role.ts';

export interface RunningStowage {
  services: Services;
  /** Lets requests and jobs under way finish, then closes everything. */
  stop(): Promise<void>;
}

export function startStowage(basics: Basics, roles: ReadonlySet<ServerRole>): Promise<RunningStowage> {
  const { settings, clock, log } = basics;
  return Closers.undoOnFailure(async (closers) => {
    const isOnlyServer = settings.databaseUrl === undefined;
    prepareDataDirectory(settings.dataDir);
    if (isOnlyServer) closers.add(lockDataDirectory(settings.dataDir));

    const endpoint = await createMetrics(settings);
    const { services, close } = await openServices(basics, {
      scans: roles.has('worker'),
      metrics: endpoint.metrics,
    });
    closers.add(close);
    if (isOnlyServer) await services.spool.sweep(Number.POSITIVE_INFINITY);
    closers.add(
      runSchedules(clock, log, [
        { name: 'sweep-unfinished', everyMs: HOUR, run: () => sweepUnfinished(services) },
      ]),
    );

    if (roles.has('worker')) closers.add(await startWorker(services));
    closers.add(await startHttpServer(services, roles, endpoint));
    return { services, stop: () => closers.close() };
  });
}

/** In every process, since each has its own spool. By the wall clock, which is what dates the files. */
async function sweepUnfinished({ spool, blobs }: Services): Promise<void> {
  await spool.sweep(Date.now() - DAY);
  await blobs.sweepUnfinished?.(Date.now() - DAY);
}
