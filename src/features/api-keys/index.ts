import type { Feature } from '../../platform/feature.ts';
import { keyRoutes } from './key-routes.ts';

export { keyAuthentication } from './authenticate-key.ts';
export { createApiKey, insertApiKey, listApiKeys, revokeApiKey } from './manage-keys.ts';

export const apiKeys: Feature = { keyRoutes };
