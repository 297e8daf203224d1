import type { Feature } from '../../platform/feature.ts';
import { sessionRoutes } from './sessions/session-routes.ts';

export { signedInUser } from './sessions/sessions.ts';
export { guardWorkspaceRoutes } from './team/guard-workspace-routes.ts';
export { ownerAddresses } from './team/memberships.ts';
export { prepareOwner } from './users/first-owner.ts';

export const accounts: Feature = { openRoutes: sessionRoutes };
