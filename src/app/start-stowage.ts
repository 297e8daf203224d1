import { DAY, HOUR, SECOND } from '../platform/clock.ts';
import { Gathering, SAVE_GATHERED_EVERY_MS } from '../platform/gathering.ts';
import { watchRing } from '../platform/keys/ring-watch.ts';
import { announceSecret } from '../platform/keys/secret-holders.ts';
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
      serves: true,
      scans: roles.has('worker'),
      metrics: endpoint.metrics,
    });
    closers.add(close);
    // Runs once the last request has ended, and before the database closes.
    closers.add(() => Gathering.saveAll(services));
    closers.add(await announceSecret(services));
    const ringWatch = watchRing(services);
    closers.add(ringWatch.stop);
    const { spool, blobs } = services;
    if (isOnlyServer) await spool.sweep(Number.POSITIVE_INFINITY);
    else closers.add(await spool.joinAsServer());
    // In every process, since each may have its own spool. By the wall clock, which is what dates the files.
    closers.add(
      runSchedules(clock, log, [
        { name: 'save-uses', everyMs: SAVE_GATHERED_EVERY_MS, run: () => Gathering.saveAll(services) },
        { name: 'sweep-spool', everyMs: 15 * SECOND, run: () => spool.sweep(Date.now() - DAY) },
        {
          name: 'sweep-unfinished',
          everyMs: HOUR,
          run: async () => blobs.sweepUnfinished?.(Date.now() - DAY),
        },
      ]),
    );

    if (roles.has('worker')) closers.add(await startWorker(services));
    closers.add(await startHttpServer(services, roles, endpoint, ringWatch));
    return { services, stop: () => closers.close() };
  });
}
