import {
  failedUpload,
  failedUploadQuery,
  memberSession,
  memberUrlUpload,
  projectQuery,
} from '../../contract/dashboard/files.ts';
import { notFound } from '../../contract/errors.ts';
import { pageOf, success } from '../../contract/schemas/common.ts';
import {
  acceptedUpload,
  completion,
  createdSession,
  uploadParams as params,
  sessionReply,
  uploadReference,
} from '../../contract/schemas/uploads.ts';
import type { Routes, Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { noteUse, recordAudit } from '../audit/index.ts';
import { pathInFolder } from '../files/index.ts';
import { getProject } from '../projects/index.ts';
import {
  dismissFailedUpload,
  dismissFailedUploads,
  listFailedUploads,
  memberUploader,
  retryFailedUpload,
} from './failed-uploads.ts';
import { requestFetch } from './fetch/request-fetch.ts';
import { revokeUrlsRoute } from './revoke-urls.ts';
import { cancelSession, completeUpload, createSession, readSession } from './sessions/operations.ts';
import { findSession, foundIn } from './sessions/queries.ts';

const tags = ['Workspace uploads'];
const config = { permission: 'file:manage', perProject: true } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
  const { db } = services;
  revokeUrlsRoute(routes, services);

  /** The sessions of applications and of intake visitors are theirs to complete or cancel. */
  const checkIsDashboardSession = async (scope: Scope, id: string): Promise<void> => {
    if (foundIn(scope, await findSession(db, id)).uploaded_via !== 'dashboard')
      throw notFound('upload session');
  };

  routes.post(
    '/uploads/session',
    {
      config,
      schema: {
        tags,
        operationId: 'createWorkspaceUploadSession',
        summary: 'Create an upload session',
        description: 'As with an API key. The file counts as uploaded from the dashboard.',
        body: memberSession,
        response: { 201: createdSession },
      },
    },
    async ({ member, body }, reply) => {
      const summary = `Started an upload to the project "${(await getProject(db, member, body.projectId)).name}"`;
      const request = { ...body, filename: await pathInFolder(db, body) };
      const { created } = await createSession(services, await memberUploader(db, member), request, {
        afterAdmission: (tx, { file_id: targetId }) =>
          recordAudit(services, tx, member, { action: 'upload.started', targetId, summary }),
      });
      noteUse(services, member, created.fileId, 'file.upload_started');
      return reply.code(201).send(created);
    },
  );

  routes.post(
    '/uploads/url',
    {
      config,
      schema: {
        tags,
        operationId: 'uploadToWorkspaceFromUrl',
        summary: 'Upload the file at a URL',
        body: memberUrlUpload,
        response: { 202: acceptedUpload },
      },
    },
    async ({ member, body }, reply) => {
      const summary = `Started an upload from a URL to the project "${(await getProject(db, member, body.projectId)).name}"`;
      const request = { ...body, filename: await pathInFolder(db, { filename: '', ...body }) };
      const { accepted } = await requestFetch(services, await memberUploader(db, member), request, {
        afterAdmission: (tx, { file_id: targetId }) =>
          recordAudit(services, tx, member, { action: 'upload.started', targetId, summary }),
      });
      noteUse(services, member, accepted.fileId, 'file.upload_started');
      return reply.code(202).send(accepted);
    },
  );

  routes.post(
    '/uploads/complete',
    {
      config,
      schema: {
        tags,
        operationId: 'completeWorkspaceUpload',
        summary: 'Complete an upload',
        body: uploadReference,
        response: { 202: completion },
      },
    },
    async ({ member, body }, reply) => {
      await checkIsDashboardSession(member, body.uploadId);
      return reply.code(202).send(await completeUpload(services, member, body.uploadId));
    },
  );

  routes.get(
    '/uploads/session/:uploadId',
    {
      config,
      schema: {
        tags,
        operationId: 'getWorkspaceUploadSession',
        summary: 'Read an upload session',
        params,
        response: { 200: sessionReply },
      },
    },
    ({ member, params }) => readSession(services, member, params.uploadId),
  );

  routes.delete(
    '/uploads/session/:uploadId',
    {
      config,
      schema: {
        tags,
        operationId: 'cancelWorkspaceUploadSession',
        summary: 'Cancel an upload session',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await checkIsDashboardSession(member, params.uploadId);
      await cancelSession(services, member, params.uploadId);
      return { success: true as const };
    },
  );

  routes.get(
    '/uploads/failed',
    {
      config: { permission: 'workspace:view', perProject: true },
      schema: {
        tags,
        operationId: 'listFailedUploads',
        summary: "List a project's failed uploads",
        querystring: failedUploadQuery,
        response: { 200: pageOf(failedUpload) },
      },
    },
    ({ member, query }) => listFailedUploads(services, member, query),
  );

  routes.delete(
    '/uploads/failed',
    {
      config,
      schema: {
        tags,
        operationId: 'dismissFailedUploads',
        summary: "Dismiss all of a project's failed uploads",
        querystring: projectQuery,
        response: { 200: success },
      },
    },
    async ({ member, query }) => {
      await dismissFailedUploads(services, member, query.projectId);
      return { success: true as const };
    },
  );

  routes.delete(
    '/uploads/failed/:uploadId',
    {
      config,
      schema: {
        tags,
        operationId: 'dismissFailedUpload',
        summary: 'Dismiss a failed upload',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await dismissFailedUpload(services, member, params.uploadId);
      return { success: true as const };
    },
  );

  routes.post(
    '/uploads/failed/:uploadId/retry',
    {
      config,
      schema: {
        tags,
        operationId: 'retryFailedUpload',
        summary: 'Scan a failed upload again',
        description: 'Only until its `retryableUntil`.',
        params,
        response: { 202: success },
      },
    },
    async ({ member, params }, reply) => {
      await retryFailedUpload(services, member, params.uploadId);
      return reply.code(202).send({ success: true });
    },
  );
}
