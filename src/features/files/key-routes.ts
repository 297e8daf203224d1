import * as z from 'zod';
import { infoReply } from '../../contract/images.ts';
import { success } from '../../contract/schemas/common.ts';
import { access, accessQuery, fileParams, fileRecord } from '../../contract/schemas/files.ts';
import type { Actor, Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { keyActor, noteLink, noteUse } from '../audit/index.ts';
import { accessTo } from './downloads/grant-access.ts';
import { deleteFile } from './library/delete-files.ts';
import { infoOf } from './library/file-info.ts';
import { type FoundFile, getFile } from './library/file-queries.ts';
import { toFileRecord } from './library/file-shapes.ts';

const about = { tags: ['Files'], params: fileParams };

export function keyRoutes(routes: Routes, services: Services): void {
  async function readFile(key: Actor, id: string): Promise<FoundFile> {
    const file = await getFile(services.db, key, id);
    noteUse(services, key, file.id, 'file.read');
    return file;
  }

  routes.get(
    '/files/:fileId',
    {
      config: { keyPermissions: ['files.read'] },
      schema: {
        ...about,
        operationId: 'getFile',
        summary: 'Get a completed file',
        response: { 200: z.object({ file: fileRecord }) },
      },
    },
    async (request) => ({
      file: toFileRecord(services, await readFile(keyActor(request), request.params.fileId)),
    }),
  );

  routes.get(
    '/files/:fileId/access',
    {
      config: { keyPermissions: ['files.read'] },
      schema: {
        ...about,
        operationId: 'getFileAccess',
        summary: 'Get a download URL',
        querystring: accessQuery,
        response: { 200: z.object({ access }) },
      },
    },
    async (request) => {
      const key = keyActor(request);
      const file = await getFile(services.db, key, request.params.fileId);
      const granted = await accessTo(services, file, request.query);
      noteLink(services, key, file.id);
      return { access: granted };
    },
  );

  routes.get(
    '/files/:fileId/info',
    {
      config: { keyPermissions: ['files.read'] },
      schema: {
        ...about,
        operationId: 'getFileInfo',
        summary: "Get a file's dimensions, placeholder, pages or duration",
        description: 'It is worked out on first use, and kept. A file that tells nothing gives `{}`.',
        response: { 200: infoReply },
      },
    },
    async (request) => ({
      info: await infoOf(services, await readFile(keyActor(request), request.params.fileId)),
    }),
  );

  routes.delete(
    '/files/:fileId',
    {
      config: { keyPermissions: ['files.delete'] },
      schema: { ...about, operationId: 'deleteFile', summary: 'Delete a file', response: { 200: success } },
    },
    async (request) => {
      await deleteFile(services, keyActor(request), request.params.fileId);
      return { success: true as const };
    },
  );
}
