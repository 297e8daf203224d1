import { HOUR, MINUTE } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { edgeRoutes } from './downloads/edge-routes.ts';
import { DROP_EMPTY_FOLDERS, dropEmptyFolders } from './folders/drop-empty-folders.ts';
import { resumeFolderWork, SETTLE_FOLDERS, settleFolders } from './folders/folder-work.ts';
import { keyRoutes } from './key-routes.ts';
import { purgeProjectFiles } from './library/delete-files.ts';
import { applyRetention } from './library/retention.ts';
import { scheduleRescans } from './quarantine/scheduled-rescan.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { queueEmptyFolders } from './folders/drop-empty-folders.ts';
export { lockFolders } from './folders/ensure-folder.ts';
export { folderAtPath, removeEmptyFolders, treeOf } from './folders/folder-trees.ts';
export { type FileLookUp, fileLookUp, pathInFolder } from './folders/upload-targets.ts';
export { addFile, type ClearedUpload, type FileFacts } from './library/add-file.ts';
export { removeFiles } from './library/delete-files.ts';
export {
  findFile,
  getFile,
  keptFiles,
  lockFiles,
  type StoredFile,
  storedFiles,
} from './library/file-queries.ts';
export { freshUrl, toEventFile, toFileObject, toFileRecord } from './library/file-shapes.ts';
export { filesWithMetadata, pairHashes } from './library/metadata-index.ts';
export { inPacedBatches } from './library/paced-batches.ts';
export { countToRescan, type Rescanned, rescan } from './quarantine/rescan.ts';

export const files: Feature = {
  keyRoutes,
  workspaceRoutes,
  edgeRoutes,
  purgeProject: purgeProjectFiles,
  startOwnWork: scheduleRescans,
  resumeOwedWork: resumeFolderWork,
  work(services) {
    const { queue, db, clock } = services;
    queue.work(DROP_EMPTY_FOLDERS, (folders) => dropEmptyFolders(services, folders));
    queue.work(SETTLE_FOLDERS, ({ projectId }) => settleFolders(services, projectId));
    queue.schedule({
      name: 'apply-project-retention',
      everyMs: 10 * MINUTE,
      run: () => applyRetention(services),
    });
    queue.schedule({
      name: 'prune-archive-selections',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'archive_selections', 'created_at', clock.now() - HOUR),
    });
    queue.schedule({
      name: 'prune-deleted-files',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'files', 'deleted_at', clock.now() - HOUR),
    });
  },
};
