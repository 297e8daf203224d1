import { failedUploadQuery, memberSession, projectQuery } from '../../contract/dashboard/files.ts';
import { notFound } from '../../contract/errors.ts';
import { uploadParams as params, uploadReference } from '../../contract/schemas/uploads.ts';
import type { Routes, Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { pathInFolder } from '../files/index.ts';
import { getProject } from '../projects/index.ts';
import {
  dismissFailedUpload,
  dismissFailedUploads,
  listFailedUploads,
  memberUploader,
  retryFailedUpload,
} from './failed-uploads.ts';
import { cancelSession, completeUpload, createSession, readSession } from './sessions/operations.ts';
import { findSession, foundIn } from './sessions/queries.ts';

const config = { permission: 'file:manage' } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  /** The sessions of applications and of intake visitors are theirs to complete or cancel. */
  const checkIsDashboardSession = async (scope: Scope, id: string): Promise<void> => {
    if (foundIn(scope, await findSession(db, id)).uploaded_via !== 'dashboard')
      throw notFound('upload session');
  };

  routes.post(
    '/uploads/session',
    { config, schema: { body: memberSession } },
    async ({ member, body }, reply) => {
      const summary = `Started an upload to the project "${(await getProject(db, member, body.projectId)).name}"`;
      const request = { ...body, filename: await pathInFolder(db, body) };
      const { created } = await createSession(services, await memberUploader(db, member), request, {
        afterAdmission: (tx, { file_id: targetId }) =>
          recordAudit(services, tx, member, { action: 'upload.started', targetId, summary }),
      });
      return reply.code(201).send(created);
    },
  );

  routes.post(
    '/uploads/complete',
    { config, schema: { body: uploadReference } },
    async ({ member, body }, reply) => {
      await checkIsDashboardSession(member, body.uploadId);
      return reply.code(202).send(await completeUpload(services, member, body.uploadId));
    },
  );

  routes.get('/uploads/session/:uploadId', { config, schema: { params } }, ({ member, params }) =>
    readSession(services, member, params.uploadId),
  );

  routes.delete('/uploads/session/:uploadId', { config, schema: { params } }, async ({ member, params }) => {
    await checkIsDashboardSession(member, params.uploadId);
    await cancelSession(services, member, params.uploadId);
    return { success: true };
  });

  routes.get(
    '/uploads/failed',
    { config: { permission: 'workspace:view' }, schema: { querystring: failedUploadQuery } },
    ({ member, query }) => listFailedUploads(services, member, query),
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
