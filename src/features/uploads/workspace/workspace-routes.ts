import { failedUploadQuery, projectQuery } from '../../../contract/dashboard/files.ts';
import { newSession, uploadParams as params, uploadReference } from '../../../contract/schemas/uploads.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { completeUpload } from '../complete-upload.ts';
import { cancelSession } from '../end-session.ts';
import { readSession } from '../read-session.ts';
import {
  dismissFailedUpload,
  dismissFailedUploads,
  listFailedUploads,
  retryFailedUpload,
} from './failed-uploads.ts';
import { checkIsDashboardSession, createMemberSession } from './member-uploads.ts';

const config = { permission: 'file:manage' } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.post('/uploads/session', { config, schema: { body: newSession } }, async ({ member, body }, reply) =>
    reply.code(201).send(await createMemberSession(services, member, body)),
  );

  routes.post(
    '/uploads/complete',
    { config, schema: { body: uploadReference } },
    async ({ member, body }, reply) => {
      await checkIsDashboardSession(db, member, body.uploadId);
      return reply.code(202).send(await completeUpload(services, member, body.uploadId));
    },
  );

  routes.get('/uploads/session/:uploadId', { config, schema: { params } }, ({ member, params }) =>
    readSession(services, member, params.uploadId),
  );

  routes.delete('/uploads/session/:uploadId', { config, schema: { params } }, async ({ member, params }) => {
    await checkIsDashboardSession(db, member, params.uploadId);
    await cancelSession(services, member, params.uploadId);
    return { success: true };
  });

  routes.get(
    '/uploads/failed',
    { config: { permission: 'workspace:view' }, schema: { querystring: failedUploadQuery } },
    ({ member, query }) => listFailedUploads(db, member, query),
  );

  routes.delete(
    '/uploads/failed',
    { config, schema: { querystring: projectQuery } },
    async ({ member, query }) => {
      await dismissFailedUploads(services, member, query.projectId);
      return { success: true };
    },
  );

  routes.delete('/uploads/failed/:uploadId', { config, schema: { params } }, async ({ member, params }) => {
    await dismissFailedUpload(services, member, params.uploadId);
    return { success: true };
  });

  routes.post(
    '/uploads/failed/:uploadId/retry',
    { config, schema: { params } },
    async ({ member, params }, reply) => {
      await retryFailedUpload(services, member, params.uploadId);
      return reply.code(202).send({ success: true });
    },
  );
}
