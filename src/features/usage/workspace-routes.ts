import * as z from 'zod';
import { projectSummary } from '../../contract/dashboard/projects.ts';
import { exportQuery, monthQuery, projectUsage, usage } from '../../contract/dashboard/usage.ts';
import { pageOf, pageQuery, pathId } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { exportUsage } from './export-usage.ts';
import { getProjectSummary, listProjectSummaries } from './project-summaries.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';
import { saveTraffic } from './traffic.ts';

const tags = ['Usage'];
const config = { permission: 'workspace:view' } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
  const preHandler = (): Promise<void> => saveTraffic(services);

  routes.get(
    '/projects',
    {
      config: { ...config, perProject: true },
      schema: {
        tags: ['Projects'],
        operationId: 'listProjects',
        summary: 'List projects',
        querystring: pageQuery,
        response: { 200: pageOf(projectSummary) },
      },
    },
    ({ member, query }) => listProjectSummaries(services, member, query),
  );

  routes.get(
    '/projects/:projectId',
    {
      config,
      schema: {
        tags: ['Projects'],
        operationId: 'getProject',
        summary: 'Read a project',
        params: z.object({ workspaceId: pathId, projectId: pathId }),
        response: { 200: z.object({ project: projectSummary }) },
      },
    },
    async ({ member, params }) => ({ project: await getProjectSummary(services, member, params.projectId) }),
  );

  routes.get(
    '/usage',
    {
      config: { ...config, whileSuspended: true },
      preHandler,
      schema: {
        tags,
        operationId: 'getUsage',
        summary: 'Read usage and limits',
        response: { 200: z.object({ usage }) },
      },
    },
    async ({ member }) => ({
      usage: await readUsage(services, member.workspaceId),
    }),
  );

  routes.get(
    '/usage/projects',
    {
      config: { ...config, whileSuspended: true },
      preHandler,
      schema: {
        tags,
        operationId: 'listProjectUsage',
        summary: "List each project's usage in a month",
        querystring: pageQuery.extend(monthQuery.shape),
        response: { 200: pageOf(projectUsage) },
      },
    },
    ({ member, query }) => listProjectUsage(services, member.workspaceId, query),
  );

  routes.get(
    '/usage/export',
    {
      config: { ...config, whileSuspended: true },
      preHandler,
      schema: {
        tags,
        operationId: 'exportUsage',
        summary: 'Export usage as CSV',
        querystring: exportQuery,
        produces: ['text/csv'],
      },
    },
    async ({ member, query }, reply) =>
      sendCsv(
        reply,
        `stowage-usage${query.month ? `-${query.month}` : ''}.csv`,
        await exportUsage(services, member, query),
      ),
  );
}
