import * as z from 'zod';
import { fileEvent } from '../../contract/dashboard/audit.ts';
import * as wire from '../../contract/dashboard/files.ts';
import { infoReply } from '../../contract/images.ts';
import { counted, id, pageOf, pageQuery, success } from '../../contract/schemas/common.ts';
import { access, accessQuery, fileRecord, fileParams as params } from '../../contract/schemas/files.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { listFileEvents, saveUses } from '../audit/index.ts';
import { grantArchive } from './downloads/archives.ts';
import { folderRoutes } from './folders/folder-routes.ts';
import { changeFiles } from './library/change-files.ts';
import { deleteFiles } from './library/delete-files.ts';
import { filesWithLocation, infoOf } from './library/file-info.ts';
import { getFile, getFiles, type StoredFile } from './library/file-queries.ts';
import { toFileRecord } from './library/file-shapes.ts';
import { countFiles, listFileIds, listFiles } from './library/list-files.ts';
import { grantAccess, THUMBNAIL_URL_SECONDS, thumbnailUrl } from './library/member-access.ts';
import { quarantineRoutes } from './quarantine/routes.ts';

const tags = ['Library'];
const fileReply = z.object({ file: fileRecord });
const bulkReply = success.extend(counted.shape);
export function workspaceRoutes(routes: Routes, services: Services): void {
  readRoutes(routes, services);
  changeRoutes(routes, services);
  folderRoutes(routes, services);
  quarantineRoutes(routes, services);
}

function readRoutes(routes: Routes, services: Services): void {
  const config = { permission: 'workspace:view', perProject: true } as const;

  routes.get(
    '/files',
    {
      config,
      schema: {
        tags,
        operationId: 'listFiles',
        summary: 'List or search files',
        description:
          'It also takes `metadata.<key>=<value>` for up to 20 keys. A file must have them all, exactly.',
        querystring: wire.fileListQuery,
        response: { 200: pageOf(fileRecord) },
      },
    },
    ({ member, query }) => listFiles(services, member, query),
  );

  routes.get(
    '/files/count',
    {
      config,
      schema: {
        tags,
        operationId: 'countFiles',
        summary: 'Count the files of a list',
        querystring: wire.fileView,
        response: { 200: counted },
      },
    },
    async ({ member, query }) => ({
      count: await countFiles(services.db, member, query),
    }),
  );

  routes.get(
    '/files/ids',
    {
      config,
      schema: {
        tags,
        operationId: 'listFileIds',
        summary: 'List the ids of up to 20,000 files',
        querystring: wire.fileView,
        response: { 200: z.object({ fileIds: z.array(id) }) },
      },
    },
    async ({ member, query }) => ({
      fileIds: await listFileIds(services.db, member, query),
    }),
  );

  routes.get(
    '/files/:fileId',
    {
      config,
      schema: {
        tags,
        operationId: 'getWorkspaceFile',
        summary: 'Read a file',
        params,
        response: { 200: fileReply },
      },
    },
    async ({ member, params }) => ({
      file: toFileRecord(services, await getFile(services.db, member, params.fileId)),
    }),
  );

  routes.get(
    '/files/:fileId/access',
    {
      config,
      schema: {
        tags,
        operationId: 'getWorkspaceFileAccess',
        summary: 'Get a download URL',
        description: 'As with an API key. The audit log records who was given any but a thumbnail.',
        params,
        querystring: accessQuery,
        response: { 200: z.object({ access }) },
      },
    },
    async ({ member, params, query }) => ({
      access: await grantAccess(services, member, params.fileId, query),
    }),
  );

  routes.get(
    '/files/:fileId/info',
    {
      config,
      schema: {
        tags,
        operationId: 'getWorkspaceFileInfo',
        summary: "Get a file's dimensions, placeholder, pages or duration",
        params,
        response: { 200: infoReply },
      },
    },
    async ({ member, params }) => ({
      info: await infoOf(services, await getFile(services.db, member, params.fileId)),
    }),
  );

  routes.get(
    '/files/:fileId/history',
    {
      config: { permission: 'audit:view' },
      schema: {
        tags,
        operationId: 'listFileHistory',
        summary: "List a file's changes, links and downloads, newest first",
        params,
        querystring: pageQuery,
        response: { 200: pageOf(fileEvent) },
      },
    },
    async ({ member, params, query }) => {
      const file = await getFile(services.db, member, params.fileId);
      await saveUses(services);
      return listFileEvents(services.db, { fileId: file.id }, query);
    },
  );

  routes.post(
    '/files/with-location',
    {
      config: { ...config, perProject: true },
      schema: {
        tags,
        operationId: 'findFilesWithLocation',
        summary: 'Find which of up to 200 files say where they were taken',
        body: wire.fileSelection,
        response: { 200: wire.locatedFiles },
      },
    },
    async ({ member, body }) =>
      filesWithLocation(services, await getFiles(services.db, member, body.fileIds)),
  );

  // An address that never changes, so that a page can put it in an image and the browser can keep it.
  routes.get(
    '/files/:fileId/thumbnail',
    {
      config,
      schema: {
        tags,
        operationId: 'getThumbnail',
        summary: 'Get a thumbnail',
        description: 'It redirects to a signed URL, which serves the image.',
        params,
        querystring: wire.thumbnailQuery,
        response: { 302: z.unknown() },
        produces: ['image/*'],
      },
    },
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
    {
      config,
      schema: {
        tags,
        operationId: 'createArchive',
        summary: 'Get a URL for a ZIP of files',
        body: wire.archiveRequest,
        response: { 200: z.object({ archive: wire.archive }) },
      },
    },
    async ({ member, body }) => ({
      archive: await grantArchive(services, member, body),
    }),
  );
}

function changeRoutes(routes: Routes, services: Services): void {
  const config = { permission: 'file:manage', perProject: true } as const;

  routes.patch(
    '/files/:fileId',
    {
      config,
      schema: {
        tags,
        operationId: 'updateFile',
        summary: 'Rename, move or publish a file',
        params,
        body: wire.fileChange,
        response: { 200: fileReply },
      },
    },
    async ({ member, params, body }) => {
      const [file] = await changeFiles(services, member, [params.fileId], body);
      return { file: toFileRecord(services, file as StoredFile) };
    },
  );

  routes.delete(
    '/files/:fileId',
    {
      config,
      schema: {
        tags,
        operationId: 'deleteWorkspaceFile',
        summary: 'Delete a file',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await deleteFiles(services, member, [params.fileId]);
      return { success: true as const };
    },
  );

  routes.post(
    '/files/bulk-update',
    {
      config,
      schema: {
        tags,
        operationId: 'updateFiles',
        summary: 'Move or publish up to 200 files',
        body: wire.bulkChange,
        response: { 200: bulkReply },
      },
    },
    async ({ member, body }) => {
      const files = await changeFiles(services, member, body.fileIds, body);
      return { success: true as const, count: files.length };
    },
  );

  routes.post(
    '/files/bulk-delete',
    {
      config,
      schema: {
        tags,
        operationId: 'deleteFiles',
        summary: 'Delete up to 200 files',
        body: wire.fileSelection,
        response: { 200: bulkReply },
      },
    },
    async ({ member, body }) => ({
      success: true as const,
      count: await deleteFiles(services, member, body.fileIds),
    }),
  );
}
