import type { SelectQueryBuilder } from 'kysely';
import type { Webhook } from '../../contract/dashboard/webhooks.ts';
import { notFound } from '../../contract/errors.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { WebhookRow } from '../../platform/database/tables/webhooks.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { isOverlapping } from './secrets.ts';

export function toWebhook({ clock }: Services, row: WebhookRow): Webhook {
  return {
    id: row.id,
    url: row.url,
    description: row.description,
    events: fromJson(row.events),
    sources: fromJson(row.sources),
    projectIds: row.project_ids && fromJson(row.project_ids),
    enabled: row.disabled_reason === null,
    disabledReason: row.disabled_reason,
    failingSince: isoTime(row.failing_since),
    previousSecretExpiresAt: isOverlapping(row, clock.now()) ? isoTime(row.previous_secret_expires_at) : null,
    createdAt: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
  };
}

/** For logs and mail. The rest of a URL can hold a token. */
export function hostOf({ url }: WebhookRow): string {
  return new URL(url).host;
}

export function webhooksOf(
  db: Executor,
  { workspaceId }: Scope,
): SelectQueryBuilder<Tables, 'webhooks', object> {
  return db.query
    .selectFrom('webhooks')
    .where('workspace_id', '=', workspaceId)
    .where('deleted_at', 'is', null);
}

/** Whether the endpoint exists, enabled or not, and is for more than the projects that lie outside the scope. */
export async function hasWebhook(db: Executor, scope: Scope, id: string): Promise<boolean> {
  const row = await webhooksOf(db, scope).select('project_ids').where('id', '=', id).executeTakeFirst();
  if (!row?.project_ids || !scope.projectIds) return row !== undefined;
  return fromJson(row.project_ids).some((projectId) => scope.projectIds?.includes(projectId));
}

export async function getWebhookRow(db: Executor, scope: Scope, id: string): Promise<WebhookRow> {
  const row = await webhooksOf(db, scope).selectAll().where('id', '=', id).executeTakeFirst();
  if (row === undefined) throw notFound('webhook');
  return row;
}

/** Oldest first. */
export async function listWebhooks(
  services: Services,
  scope: Scope,
  { limit, cursor }: PageQuery,
): Promise<Page<Webhook>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const rows = await webhooksOf(services.db, scope)
    .selectAll()
    .where('id', '>', afterId)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows,
    limit,
    (row) => [row.id],
    (row) => toWebhook(services, row),
  );
}
