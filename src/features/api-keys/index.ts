import { deleteRowsOf } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { keyRoutes } from './key-routes.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { keyAuthentication } from './authenticate-key.ts';
export { createApiKey, insertApiKey, listApiKeys, revokeApiKey } from './manage-keys.ts';

export const apiKeys: Feature = {
  keyRoutes,
  workspaceRoutes,
  purgeWorkspace: ({ db }, { workspaceId }) => deleteRowsOf(db, 'api_keys', 'workspace_id', workspaceId),
};
