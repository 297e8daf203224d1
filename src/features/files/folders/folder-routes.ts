import * as wire from '../../../contract/dashboard/files.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { getProject } from '../../projects/index.ts';
import { changeFolder, createFolder, deleteFolder } from './change-folders.ts';
import { ancestorsOf, getFolder, toFolder } from './folder-queries.ts';
import { nextOwed } from './folder-work.ts';
import { countFolders, listFolders } from './list-folders.ts';
import { ensureFolders, findCopies } from './upload-targets.ts';

export function folderRoutes(routes: Routes, services: Services): void {
  const { db } = services;
  const params = wire.folderParams;

  routes.get(
    '/folders',
    { config: { permission: 'workspace:view' }, schema: { querystring: wire.folderListQuery } },
    ({ member, query }) => listFolders(db, member, query),
  );

  routes.get(
    '/folders/count',
    { config: { permission: 'workspace:view' }, schema: { querystring: wire.folderFilter } },
    async ({ member, query }) => ({ count: await countFolders(db, member, query) }),
  );

  routes.get(
    '/folders/status',
    { config: { permission: 'workspace:view' }, schema: { querystring: wire.projectQuery } },
    async ({ member, query }) => {
      const project = await getProject(db, member, query.projectId);
      return { isSettling: (await nextOwed(db, project.id)) !== undefined };
    },
  );

  routes.get(
    '/folders/:folderId',
    { config: { permission: 'workspace:view' }, schema: { params } },
    async (request) => {
      const folder = await getFolder(db, request.member, request.params.folderId);
      return { folder: toFolder(folder), ancestors: ancestorsOf(folder).map(toFolder) };
    },
  );

  routes.post(
    '/folders',
    { config: { permission: 'file:manage' }, schema: { body: wire.newFolder } },
    async ({ member, body }, reply) =>
      reply.code(201).send({ folder: toFolder(await createFolder(services, member, body)) }),
  );

  routes.post(
    '/folders/ensure',
    { config: { permission: 'file:manage' }, schema: { body: wire.folderPaths } },
    async ({ member, body }) => ({ folderIds: await ensureFolders(services, member, body) }),
  );

  routes.post(
    '/files/find-copies',
    { config: { permission: 'workspace:view' }, schema: { body: wire.copySearch } },
    async ({ member, body }) => ({ copies: await findCopies(db, member, body) }),
  );

  routes.patch(
    '/folders/:folderId',
    { config: { permission: 'file:manage' }, schema: { params, body: wire.folderChange } },
    async ({ member, params, body }) => ({
      folder: toFolder(await changeFolder(services, member, params.folderId, body)),
    }),
  );

  routes.delete(
    '/folders/:folderId',
    { config: { permission: 'file:manage' }, schema: { params } },
    async (request) => {
      await deleteFolder(services, request.member, request.params.folderId);
      return { success: true };
    },
  );
}
