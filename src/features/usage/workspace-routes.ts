import { monthQuery } from '../../contract/dashboard/usage.ts';
import { pageQuery } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { exportUsage } from './export-usage.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';

const config = { permission: 'workspace:view' } as const;

export function workspaceRoutes(routes: Routes, services: Services): void {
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
