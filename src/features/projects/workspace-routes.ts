import * as z from 'zod';
import { oneOrigin } from '../../contract/dashboard/projects.ts';
import { pathId, success } from '../../contract/schemas/common.ts';
import { newProject, projectChange, projectReply } from '../../contract/schemas/projects.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { createProject, deleteProject } from './change-projects.ts';
import { dismissRefusedOrigin } from './refused-origins.ts';
import { allowOrigin, updateProject } from './update-project.ts';

const tags = ['Projects'];
const params = z.object({ workspaceId: pathId, projectId: pathId });
const manage = { permission: 'project:manage' } as const;

/** The routes that read projects are with usage, which adds what each one stores. */
export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.post(
    '/projects',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'createProject',
        summary: 'Create a project',
        body: newProject,
        response: { 201: projectReply },
      },
    },
    async ({ member, body }, reply) =>
      reply.code(201).send({ project: await createProject(services, member, body) }),
  );

  routes.patch(
    '/projects/:projectId',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'updateProject',
        summary: 'Change a project',
        description: 'What is left out stays as it is.',
        params,
        body: projectChange,
        response: { 200: projectReply },
      },
    },
    async ({ member, params, body }) => ({
      project: await updateProject(services, member, params.projectId, body),
    }),
  );

  routes.delete(
    '/projects/:projectId',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'deleteProject',
        summary: 'Delete a project, with its files',
        params,
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await deleteProject(services, member, params.projectId);
      return { success: true as const };
    },
  );

  routes.post(
    '/projects/:projectId/origins',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'allowOrigin',
        summary: 'Allow one more origin to upload',
        params,
        body: oneOrigin,
        response: { 200: projectReply },
      },
    },
    async ({ member, params, body }) => ({
      project: await allowOrigin(services, member, params.projectId, body.origin),
    }),
  );

  routes.delete(
    '/projects/:projectId/refused-origins',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'dismissRefusedOrigin',
        summary: 'Dismiss the notice of a refused origin',
        params,
        querystring: oneOrigin,
        response: { 200: success },
      },
    },
    async ({ member, params, query }) => {
      await dismissRefusedOrigin(services, member, params.projectId, query.origin);
      return { success: true as const };
    },
  );
}
