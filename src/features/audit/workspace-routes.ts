import {
  type AuditFilter,
  auditEntry,
  auditFilter,
  auditFilterValues,
  auditQuery,
} from '../../contract/dashboard/audit.ts';
import { pageOf } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { listAudit, valuesInLog } from './read-audit.ts';
import { recordAudit } from './record-audit.ts';

const tags = ['Audit log'];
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

  routes.get(
    '/audit-log',
    {
      config,
      schema: {
        tags,
        operationId: 'listAuditEntries',
        summary: 'List entries, newest first',
        querystring: auditQuery,
        response: { 200: pageOf(auditEntry) },
      },
    },
    ({ member, query }) => listAudit(db, member.workspaceId, query),
  );

  routes.get(
    '/audit-log/filters',
    {
      config,
      schema: {
        tags,
        operationId: 'listAuditFilters',
        summary: 'List the actions and actors in the log',
        response: { 200: auditFilterValues },
      },
    },
    async ({ member }) => ({
      actions: await valuesInLog(db, member.workspaceId, 'action'),
      actors: await valuesInLog(db, member.workspaceId, 'actor_label'),
    }),
  );

  routes.get(
    '/audit-log/export',
    {
      config,
      schema: {
        tags,
        operationId: 'exportAuditLog',
        summary: 'Export the log as CSV',
        querystring: auditFilter,
        produces: ['text/csv'],
      },
    },
    async ({ member, query }, reply) => {
      await recordAudit(services, db, member, {
        action: 'audit_log.exported',
        summary: 'Exported the audit log',
      });
      return sendCsv(reply, 'audit-log.csv', csvRows(services, member.workspaceId, query));
    },
  );
}
