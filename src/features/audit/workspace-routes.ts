import {
  type AuditFilter,
  type AuditFilterValues,
  auditFilter,
  auditQuery,
} from '../../contract/dashboard/audit.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { listAudit, valuesInLog } from './read-audit.ts';
import { recordAudit } from './record-audit.ts';

const config = { permission: 'audit:view' } as const;

async function* csvRows(
  { db }: Services,
  workspaceId: string,
  filter: AuditFilter,
): AsyncGenerator<string[]> {
  yield ['Time', 'Actor', 'Address', 'Action', 'Summary', 'Target'];
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await listAudit(db, workspaceId, { ...filter, limit: 200, cursor });
    for (const { createdAt, actor, address, action, summary, targetId } of items) {
      yield [createdAt, actor, address ?? '', action, summary, targetId ?? ''];
    }
    cursor = nextCursor ?? undefined;
  } while (cursor !== undefined);
}

export function auditRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.get('/audit-log', { config, schema: { querystring: auditQuery } }, ({ member, query }) =>
    listAudit(db, member.workspaceId, query),
  );

  routes.get(
    '/audit-log/filters',
    { config },
    async ({ member }): Promise<AuditFilterValues> => ({
      actions: await valuesInLog(db, member.workspaceId, 'action'),
      actors: await valuesInLog(db, member.workspaceId, 'actor_label'),
    }),
  );

  routes.get(
    '/audit-log/export',
    { config, schema: { querystring: auditFilter } },
    async ({ member, query }, reply) => {
      await recordAudit(services, db, member, {
        action: 'audit_log.exported',
        summary: 'Exported the audit log',
      });
      return sendCsv(reply, 'audit-log.csv', csvRows(services, member.workspaceId, query));
    },
  );
}
