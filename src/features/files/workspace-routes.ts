import * as wire from '../../contract/dashboard/files.ts';
import { accessQuery, fileParams as params } from '../../contract/schemas/files.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { grantArchive } from './downloads/archives.ts';
import { folderRoutes } from './folders/folder-routes.ts';
import { changeFiles } from './library/change-files.ts';
import { deleteFiles } from './library/delete-files.ts';
import { getFile } from './library/file-queries.ts';
import { toFileRecord } from './library/file-shapes.ts';
import { countFiles, listFileIds, listFiles } from './library/list-files.ts';
import { grantAccess, THUMBNAIL_URL_SECONDS, thumbnailUrl } from './library/member-access.ts';

export function workspaceRoutes(routes: Routes, services: Services): void {
  readRoutes(routes, services);
  changeRoutes(routes, services);
  folderRoutes(routes, services);
}

function readRoutes(routes: Routes, services: Services): void {
  const config = { permission: 'workspace:view' } as const;

  routes.get('/files', { config, schema: { querystring: wire.fileListQuery } }, ({ member, query }) =>
    listFiles(services, member, query),
  );

  const ofView = { config, schema: { querystring: wire.fileView } };

  routes.get('/files/count', ofView, async ({ member, query }) => ({
    count: await countFiles(services.db, member, query),
  }));

  routes.get('/files/ids', ofView, async ({ member, query }) => ({
    fileIds: await listFileIds(services.db, member, query),
  }));

  routes.get('/files/:fileId', { config, schema: { params } }, async ({ member, params }) => ({
    file: toFileRecord(services, await getFile(services.db, member, params.fileId)),
  }));

  routes.get(
    '/files/:fileId/access',
    { config, schema: { params, querystring: accessQuery } },
    async ({ member, params, query }) => ({
      access: await grantAccess(services, member, params.fileId, query),
    }),
  );

  // An address that never changes, so that a page can put it in an image and the browser can keep it.
  routes.get(
    '/files/:fileId/thumbnail',
    { config, schema: { params, querystring: wire.thumbnailQuery } },
    async ({ member, params, query }, reply) => {
      const url = await thumbnailUrl(services, member, params.fileId, query.variant);
      return reply
        .header('cache-control', `private, max-age=${THUMBNAIL_URL_SECONDS / 2}`)
        .header('vary', 'Cookie')
        .redirect(url);
    },
  );

  routes.post(
    '/files/archive',
    { config, schema: { body: wire.archiveRequest } },
    async ({ member, body }) => ({
      archive: await grantArchive(services, member, body),
    }),
  );
}

function changeRoutes(routes: Routes, services: Services): void {
  const config = { permission: 'file:manage' } as const;

  routes.patch(
    '/files/:fileId',
    { config, schema: { params, body: wire.fileChange } },
    async ({ member, params, body }) => {
      const [file] = await changeFiles(services, member, [params.fileId], body);
      return { file: file && toFileRecord(services, file) };
    },
  );

  routes.delete('/files/:fileId', { config, schema: { params } }, async ({ member, params }) => {
    await deleteFiles(services, member, [params.fileId]);
    return { success: true };
  });

  routes.post(
    '/files/bulk-update',
    { config, schema: { body: wire.bulkChange } },
    async ({ member, body }) => {
      const files = await changeFiles(services, member, body.fileIds, body);
      return { success: true, count: files.length };
    },
  );

  routes.post(
    '/files/bulk-delete',
    { config, schema: { body: wire.fileSelection } },
    async ({ member, body }) => ({
      success: true,
      count: await deleteFiles(services, member, body.fileIds),
    }),
  );
}
