import type { Feature } from '../../platform/feature.ts';
import { edgeRoutes } from './edge-routes.ts';
import { keyRoutes } from './key-routes.ts';
import { PROCESS_LARGE, PROCESS_SMALL } from './process/jobs.ts';
import { processUpload } from './process/process-upload.ts';
import { purgeProjectSessions, requeueProcessing, uploadSchedules } from './sweeps.ts';
import { workspaceRoutes } from './workspace/workspace-routes.ts';

export { completeUpload } from './complete-upload.ts';
export { createSession } from './create-session.ts';
export type { Uploader } from './declare-upload.ts';
export { cancelSession, discardSession } from './end-session.ts';
export { PROCESS_LARGE, PROCESS_SMALL } from './process/jobs.ts';
export { currentSession, readSession } from './read-session.ts';
export { lockSession } from './session-queries.ts';
export { hasLapsed, toUploadSession } from './session-rules.ts';

export const uploads: Feature = {
  keyRoutes,
  workspaceRoutes,
  edgeRoutes,
  work(services) {
    for (const job of [PROCESS_SMALL, PROCESS_LARGE]) {
      services.queue.work(job, ({ uploadId }) => processUpload(services, uploadId));
    }
    for (const schedule of uploadSchedules(services)) services.queue.schedule(schedule);
  },
  resumeOwedWork: (services) => requeueProcessing(services, services.clock.now()),
  purgeProject: purgeProjectSessions,
};
