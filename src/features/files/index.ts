import { HOUR, MINUTE } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { purgeProjectFiles } from './delete-files.ts';
import { edgeRoutes } from './edge-routes.ts';
import { resumeFolderWork, SETTLE_FOLDERS, settleFolders } from './folders/folder-work.ts';
import { keyRoutes } from './key-routes.ts';
import { applyRetention } from './retention.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { addFile, type ClearedUpload } from './add-file.ts';
export { removeFiles } from './delete-files.ts';
export { findFile, getFile, lockFiles, type StoredFile, storedFiles } from './file-queries.ts';
export { freshUrl, toFileObject, toFileRecord } from './file-shapes.ts';

export const files: Feature = {
  keyRoutes,
  workspaceRoutes,
  edgeRoutes,
  purgeProject: purgeProjectFiles,
  resumeOwedWork: resumeFolderWork,
  work(services) {
    const { queue, db, clock } = services;
    queue.work(SETTLE_FOLDERS, ({ projectId }) => settleFolders(services, projectId));
    queue.schedule({
      name: 'apply-project-retention',
      everyMs: 10 * MINUTE,
      run: () => applyRetention(services),
    });
    queue.schedule({
      name: 'prune-deleted-files',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'files', 'deleted_at', clock.now() - HOUR),
    });
  },
};
