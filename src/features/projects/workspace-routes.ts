import * as z from 'zod';
import { oneOrigin } from '../../contract/dashboard/projects.ts';
import { pathId } from '../../contract/schemas/common.ts';
import { newProject, projectChange } from '../../contract/schemas/projects.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { createProject, deleteProject } from './change-projects.ts';
import { dismissRefusedOrigin } from './refused-origins.ts';
import { allowOrigin, updateProject } from './update-project.ts';

const params = z.object({ workspaceId: pathId, projectId: pathId });
const manage = { permission: 'project:manage' } as const;

/** The routes that read projects are with usage, which adds what each one stores. */
export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.post(
    '/projects',
    { config: manage, schema: { body: newProject } },
    async ({ member, body }, reply) =>
      reply.code(201).send({ project: await createProject(services, member, body) }),
  );

  routes.patch(
    '/projects/:projectId',
    { config: manage, schema: { params, body: projectChange } },
    async ({ member, params, body }) => ({
      project: await updateProject(services, member, params.projectId, body),
    }),
  );

  routes.delete(
    '/projects/:projectId',
    { config: manage, schema: { params } },
    async ({ member, params }) => {
      await deleteProject(services, member, params.projectId);
      return { success: true };
    },
  );

  routes.post(
    '/projects/:projectId/origins',
    { config: manage, schema: { params, body: oneOrigin } },
    async ({ member, params, body }) => ({
      project: await allowOrigin(services, member, params.projectId, body.origin),
    }),
  );

  routes.delete(
    '/projects/:projectId/refused-origins',
    { config: manage, schema: { params, querystring: oneOrigin } },
    async ({ member, params, query }) => {
      await dismissRefusedOrigin(services, member, params.projectId, query.origin);
      return { success: true };
    },
  );
}
