import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { textParams, workspaceRoute } from '../../shell/base-routes.ts';

export const filesRoutes = [
  createRoute({
    getParentRoute: () => workspaceRoute,
    path: 'files',
    validateSearch: textParams(
      'projectId',
      'folderId',
      'view',
      'q',
      'category',
      'access',
      'source',
      'metadataKey',
      'metadataValue',
      'sort',
      'layout',
      'fileId',
    ),
    component: lazyRouteComponent(() => import('./files-page.tsx'), 'FilesPage'),
  }),
] as const;
