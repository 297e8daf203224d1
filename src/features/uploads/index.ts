import type { Feature } from '../../platform/feature.ts';
import { workOnFetches } from './fetch/fetch-upload.ts';
import { enqueueAllFetches, SEALED_SOURCE } from './fetch/request-fetch.ts';
import { keyRoutes } from './key-routes.ts';
import { enqueueAllProcessing, PROCESSING_JOBS } from './process/jobs.ts';
import { checkCanProcess, processUpload } from './process/process-upload.ts';
import { putRoutes } from './receive/put.ts';
import { tusRoutes } from './receive/tus.ts';
import { purgeProjectSessions, purgeWorkspaceSessions, sessionSchedules } from './sessions/sweeps.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { PROCESSING_JOBS } from './process/jobs.ts';
export {
  cancelSession,
  completeUpload,
  createSession,
  currentSession,
  eraseSession,
} from './sessions/operations.ts';
export { sessionSummaries } from './sessions/queries.ts';
export { toUploadSession } from './sessions/states.ts';
export { findUnfinished, foldersAwaitingUploads, type UnfinishedUpload } from './sessions/unfinished.ts';

export const uploads: Feature = {
  keyRoutes,
  workspaceRoutes,
  edgeRoutes(routes, services) {
    putRoutes(routes, services);
    tusRoutes(routes, services);
  },
  work(services) {
    const options = { checkReady: () => checkCanProcess(services) };
    for (const job of PROCESSING_JOBS)
      services.queue.work(job, ({ uploadId }) => processUpload(services, uploadId), options);
    for (const schedule of sessionSchedules(services)) services.queue.schedule(schedule);
  },
  sealedColumns: [SEALED_SOURCE],
  startOwnWork: workOnFetches,
  async resumeOwedWork(services) {
    await enqueueAllProcessing(services);
    await enqueueAllFetches(services);
  },
  purgeProject: purgeProjectSessions,
  purgeWorkspace: (services, { workspaceId }) => purgeWorkspaceSessions(services, workspaceId),
};
