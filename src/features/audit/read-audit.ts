import { sql } from 'kysely';
import type { AuditEntry, AuditFilter } from '../../contract/dashboard/audit.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';

const MAX_FILTER_VALUES = 500;

/** Newest first. */
export async function listAudit(
  db: Executor,
  workspaceId: string,
  query: AuditFilter & PageQuery,
): Promise<Page<AuditEntry>> {
  const { action, actor, actorId, from, to, limit } = query;
  const after = readCursor<[number, string]>(query.cursor, 'number', 'string');
  let entries = db.query.selectFrom('audit_entries').selectAll().where('workspace_id', '=', workspaceId);
  if (action) entries = entries.where('action', '=', action);
  if (actor) entries = entries.where('actor_label', '=', actor);
  if (actorId) entries = entries.where('actor_id', '=', actorId);
  if (from !== undefined) entries = entries.where('created_at', '>=', from);
  if (to !== undefined) entries = entries.where('created_at', '<', to);
  if (after) entries = entries.where(sql<boolean>`(created_at, id) < (${after[0]}, ${after[1]})`);
  return toPage(
    await entries
      .orderBy('created_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute(),
    limit,
    (row) => [row.created_at, row.id],
    (row) => ({
      id: row.id,
      action: row.action,
      summary:
        row.times && row.times > 1
          ? `${row.summary}, ${row.times.toLocaleString('en')} times within the hour`
          : row.summary,
      actor: row.actor_label,
      actorId: row.actor_id,
      address: row.address,
      targetId: row.target_id,
      createdAt: isoTime(row.created_at),
    }),
  );
}

/** Hops along the column's index from one value to the next, where DISTINCT would read the whole log. */
export async function valuesInLog(
  db: Executor,
  workspaceId: string,
  column: 'action' | 'actor_label',
): Promise<string[]> {
  const firstAfter = (value: string): ReturnType<typeof sql> =>
    sql`select min(${sql.ref(column)}) from audit_entries where workspace_id = ${workspaceId} and ${sql.ref(column)} > ${sql.raw(value)}`;
  const { rows } = await sql<{ value: string }>`
    with recursive found (value) as (
      ${firstAfter("''")} union all select (${firstAfter('found.value')}) from found where found.value is not null
    )
    select value from found where value is not null limit ${MAX_FILTER_VALUES}`.execute(db.query);
  return rows.map(({ value }) => value);
}
