import * as z from 'zod';
import * as wire from '../../../contract/dashboard/files.ts';
import { counted, id, pageOf, success } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { getProject } from '../../projects/index.ts';
import { changeFolder, createFolder, deleteFolder } from './change-folders.ts';
import { ancestorsOf, getFolder, toFolder } from './folder-queries.ts';
import { nextOwed } from './folder-work.ts';
import { countFolders, listFolders } from './list-folders.ts';
import { ensureFolders, findCopies } from './upload-targets.ts';

const tags = ['Folders'];
const view = { permission: 'workspace:view', perProject: true } as const;
const manage = { permission: 'file:manage', perProject: true } as const;
export function folderRoutes(routes: Routes, services: Services): void {
  const { db } = services;
  const params = wire.folderParams;

  routes.get(
    '/folders',
    {
      config: view,
      schema: {
        tags,
        operationId: 'listFolders',
        summary: 'List or search folders',
        querystring: wire.folderListQuery,
        response: { 200: pageOf(wire.listedFolder) },
      },
    },
    ({ member, query }) => listFolders(db, member, query),
  );

  routes.get(
    '/folders/count',
    {
      config: view,
      schema: {
        tags,
        operationId: 'countFolders',
        summary: 'Count the folders of a list',
        querystring: wire.folderFilter,
        response: { 200: counted },
      },
    },
    async ({ member, query }) => ({ count: await countFolders(db, member, query) }),
  );

  routes.get(
    '/folders/status',
    {
      config: view,
      schema: {
        tags,
        operationId: 'getFolderStatus',
        summary: 'See whether folder changes are still under way',
        description: 'The files in a renamed, moved or deleted folder follow it in the background.',
        querystring: wire.projectQuery,
        response: { 200: z.object({ isSettling: z.boolean() }) },
      },
    },
    async ({ member, query }) => {
      const project = await getProject(db, member, query.projectId);
      return { isSettling: (await nextOwed(db, project.id)) !== undefined };
    },
  );

  routes.get(
    '/folders/:folderId',
    {
      config: view,
      schema: {
        tags,
        operationId: 'getFolder',
        summary: 'Read a folder and those above it',
        params,
        response: { 200: wire.openedFolder },
      },
    },
    async (request) => {
      const folder = await getFolder(db, request.member, request.params.folderId);
      return { folder: toFolder(folder), ancestors: ancestorsOf(folder).map(toFolder) };
    },
  );

  routes.post(
    '/folders',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'createFolder',
        summary: 'Create a folder',
        body: wire.newFolder,
        response: { 201: wire.folderReply },
      },
    },
    async ({ member, body }, reply) =>
      reply.code(201).send({ folder: toFolder(await createFolder(services, member, body)) }),
  );

  routes.post(
    '/folders/ensure',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'ensureFolders',
        summary: 'Find or create folders by path',
        description: 'It gives an id for each path, in order. Null is the top of the project.',
        body: wire.folderPaths,
        response: { 200: z.object({ folderIds: z.array(id.nullable()) }) },
      },
    },
    async ({ member, body }) => ({ folderIds: await ensureFolders(services, member, body) }),
  );

  routes.post(
    '/files/find-copies',
    {
      config: view,
      schema: {
        tags: ['Library'],
        operationId: 'findCopies',
        summary: 'See which paths already hold a file of that size',
        body: wire.copySearch,
        response: { 200: z.object({ copies: z.array(wire.foundCopy) }) },
      },
    },
    async ({ member, body }) => ({ copies: await findCopies(db, member, body) }),
  );

  routes.patch(
    '/folders/:folderId',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'updateFolder',
        summary: 'Rename or move a folder',
        params,
        body: wire.folderChange,
        response: { 200: wire.folderReply },
      },
    },
    async ({ member, params, body }) => ({
      folder: toFolder(await changeFolder(services, member, params.folderId, body)),
    }),
  );

  routes.delete(
    '/folders/:folderId',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'deleteFolder',
        summary: 'Delete a folder, with all that is in it',
        params,
        response: { 200: success },
      },
    },
    async (request) => {
      await deleteFolder(services, request.member, request.params.folderId);
      return { success: true as const };
    },
  );
}
