import * as z from 'zod';
import { quarantinedFile } from '../../../contract/dashboard/files.ts';
import { id, pageOf, pageQuery, success } from '../../../contract/schemas/common.ts';
import { fileRecord, fileParams as params } from '../../../contract/schemas/files.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { toFileRecord } from '../library/file-shapes.ts';
import { deleteQuarantined, listQuarantined, releaseFile } from './quarantine.ts';

const tags = ['Library'];
const config = { permission: 'project:manage', perProject: true } as const;

export function quarantineRoutes(routes: Routes, services: Services): void {
  routes.get(
    '/quarantine',
    {
      config,
      schema: {
        tags,
        operationId: 'listQuarantinedFiles',
        summary: "List a project's quarantined files",
        querystring: pageQuery.extend({ projectId: id }),
        response: { 200: pageOf(quarantinedFile) },
      },
    },
    ({ member, query }) => listQuarantined(services.db, member, query),
  );

  routes.post(
    '/quarantine/:fileId/release',
    {
      config,
      schema: {
        tags,
        operationId: 'releaseFile',
        summary: 'Release a file from quarantine',
        description: 'Its URLs work again. Only another finding quarantines it anew.',
        params,
        response: { 200: z.object({ file: fileRecord }) },
      },
    },
    async ({ member, params }) => ({
      file: toFileRecord(services, await releaseFile(services, member, params.fileId)),
    }),
  );

  routes.delete(
    '/quarantine/:fileId',
    {
      config,
      schema: {
        tags,
        operationId: 'deleteQuarantinedFile',
        summary: 'Delete a quarantined file',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await deleteQuarantined(services, member, params.fileId);
      return { success: true as const };
    },
  );
}
