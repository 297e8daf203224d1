import * as z from 'zod';
import { success } from '../../contract/schemas/common.ts';
import { access, accessQuery, fileParams, fileRecord } from '../../contract/schemas/files.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { accessTo } from './downloads/download-urls.ts';
import { variantOf } from './downloads/variants.ts';
import { deleteFile } from './library/delete-files.ts';
import { getFile } from './library/file-queries.ts';
import { toFileRecord } from './library/file-shapes.ts';

const about = { tags: ['Files'], params: fileParams };

export function keyRoutes(routes: Routes, services: Services): void {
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
    async ({ apiKey, params }) => ({
      file: toFileRecord(services, await getFile(services.db, apiKey, params.fileId)),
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
    async ({ apiKey, params, query }) => {
      const file = await getFile(services.db, apiKey, params.fileId);
      await variantOf(services, file, query.variant);
      return { access: accessTo(services, file, query) };
    },
  );

  routes.delete(
    '/files/:fileId',
    {
      config: { keyPermissions: ['files.delete'] },
      schema: { ...about, operationId: 'deleteFile', summary: 'Delete a file', response: { 200: success } },
    },
    async ({ apiKey, params }) => {
      await deleteFile(services, apiKey, params.fileId);
      return { success: true as const };
    },
  );
}
