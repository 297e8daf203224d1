import * as z from 'zod';
import { monthQuery } from '../../contract/dashboard/usage.ts';
import { pageQuery, pathId } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { exportUsage } from './export-usage.ts';
import { getProjectSummary, listProjectSummaries } from './project-summaries.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';

const config = { permission: 'workspace:view' } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
  routes.get('/projects', { config, schema: { querystring: pageQuery } }, ({ member, query }) =>
    listProjectSummaries(services, member, query),
  );

  routes.get(
    '/projects/:projectId',
    { config, schema: { params: z.object({ workspaceId: pathId, projectId: pathId }) } },
    async ({ member, params }) => ({ project: await getProjectSummary(services, member, params.projectId) }),
  );

  routes.get('/usage', { config }, async ({ member }) => ({
    usage: await readUsage(services, member.workspaceId),
  }));

  routes.get(
    '/usage/projects',
    { config, schema: { querystring: pageQuery.extend(monthQuery.shape) } },
    ({ member, query }) => listProjectUsage(services, member.workspaceId, query),
  );

  routes.get(
    '/usage/export',
    { config, schema: { querystring: monthQuery } },
    async ({ member, query: { month } }, reply) =>
      sendCsv(
        reply,
        `stowage-usage${month ? `-${month}` : ''}.csv`,
        await exportUsage(services, member, month),
      ),
  );
}
