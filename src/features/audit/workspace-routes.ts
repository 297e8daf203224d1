import * as z from 'zod';
import {
  type AuditFilter,
  auditEntry,
  auditFilter,
  auditFilterValues,
  auditQuery,
  fileEvent,
} from '../../contract/dashboard/audit.ts';
import { id, pageOf, pageQuery } from '../../contract/schemas/common.ts';
import { sendCsv } from '../../platform/http/csv.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { listFileEvents } from './file-events.ts';
import { saveUses } from './gather-uses.ts';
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

async function* fileCsvRows(
  { db }: Services,
  workspaceId: string,
  actorId: string,
): AsyncGenerator<string[]> {
  yield ['First', 'Last', 'Times', 'Actor', 'Address', 'Action', 'File'];
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await listFileEvents(db, { workspaceId, actorId }, { limit: 200, cursor });
    for (const { firstAt, lastAt, times, actor, address, action, fileId } of items)
      yield [firstAt, lastAt, String(times), actor ?? '', address ?? '', action, fileId];
    cursor = nextCursor ?? undefined;
  } while (cursor !== undefined);
}

export function auditRoutes(routes: Routes, services: Services): void {
  const { db } = services;
  // So that an answer holds all that this process has seen.
  const preHandler = (): Promise<void> => saveUses(services);

  routes.get(
    '/audit-log',
    {
      config,
      preHandler,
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
      preHandler,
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
      preHandler,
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

  routes.get(
    '/audit-log/files',
    {
      config,
      preHandler,
      schema: {
        tags,
        operationId: 'listFileEventsOfActor',
        summary: 'List what a key, token or person did to each file',
        querystring: pageQuery.extend({ actorId: id }),
        response: { 200: pageOf(fileEvent) },
      },
    },
    ({ member, query }) =>
      listFileEvents(db, { workspaceId: member.workspaceId, actorId: query.actorId }, query),
  );

  routes.get(
    '/audit-log/files/export',
    {
      config,
      preHandler,
      schema: {
        tags,
        operationId: 'exportFileEventsOfActor',
        summary: 'Export that list as CSV',
        querystring: z.object({ actorId: id }),
        produces: ['text/csv'],
      },
    },
    async ({ member, query }, reply) => {
      await recordAudit(services, db, member, {
        action: 'audit_log.exported',
        targetId: query.actorId,
        summary: 'Exported the files that a key, token or person used',
      });
      return sendCsv(reply, 'files-used.csv', fileCsvRows(services, member.workspaceId, query.actorId));
    },
  );
}
