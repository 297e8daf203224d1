import { HOUR } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { purgeProjectFiles } from './delete-files.ts';
import { edgeRoutes } from './edge-routes.ts';
import { keyRoutes } from './key-routes.ts';

export { addFile, type ClearedUpload } from './add-file.ts';
export { removeFiles } from './delete-files.ts';
export { accessTo } from './download-urls.ts';
export { findFile, getFile, type StoredFile, storedFiles } from './file-queries.ts';
export { freshUrl, toFileObject, toFileRecord } from './file-shapes.ts';

export const files: Feature = {
  keyRoutes,
  edgeRoutes,
  purgeProject: purgeProjectFiles,
  work({ queue, db, clock }) {
    queue.schedule({
      name: 'prune-deleted-files',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'files', 'deleted_at', clock.now() - HOUR),
    });
  },
};
