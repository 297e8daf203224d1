import type { SelectQueryBuilder } from 'kysely';
import type { Workspace } from '../../contract/dashboard/workspace.ts';
import { notFound } from '../../contract/errors.ts';
import { type LimitOverrides, limitsOf, type PlanName } from '../../contract/plans.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { WorkspaceRow } from '../../platform/database/tables/workspaces.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';

export type { Workspace };

function liveWorkspaces(db: Executor): SelectQueryBuilder<Tables, 'workspaces', object> {
  return db.query.selectFrom('workspaces').where('deleted_at', 'is', null);
}

function toWorkspace({ id, name, plan, limit_overrides, created_at }: WorkspaceRow): Workspace {
  const overrides = fromJson(limit_overrides);
  return { id, name, plan, overrides, limits: limitsOf(plan, overrides), createdAt: isoTime(created_at) };
}

export async function insertWorkspace(
  { clock }: Services,
  tx: Transaction,
  { name, plan }: { name: string; plan: PlanName },
): Promise<Workspace> {
  const row = {
    id: newId(),
    name,
    plan,
    limit_overrides: toJson<LimitOverrides>({}),
    created_at: clock.now(),
    deleted_at: null,
  };
  await tx.query.insertInto('workspaces').values(row).execute();
  return toWorkspace(row);
}

export async function getWorkspace(db: Executor, id: string): Promise<Workspace> {
  const row = await liveWorkspaces(db).selectAll().where('id', '=', id).executeTakeFirst();
  if (row === undefined) throw notFound('workspace');
  return toWorkspace(row);
}

/** Oldest first. */
export async function listWorkspaces(db: Executor, limit: number, afterId = ''): Promise<Workspace[]> {
  const workspaces = liveWorkspaces(db).selectAll().where('id', '>', afterId);
  return (await workspaces.orderBy('id').limit(limit).execute()).map(toWorkspace);
}

/** Each workspace's name and plan, for another feature to join on. */
export function workspacePlans(
  db: Executor,
): SelectQueryBuilder<Tables, 'workspaces', Omit<WorkspaceRow, 'created_at' | 'deleted_at'>> {
  return liveWorkspaces(db).select(['id', 'name', 'plan', 'limit_overrides']);
}

export async function markWorkspaceDeleted({ clock }: Services, tx: Transaction, id: string): Promise<void> {
  await tx.lock(`workspace:${id}`);
  await tx.query
    .updateTable('workspaces')
    .set({ name: '', deleted_at: clock.now() })
    .where('id', '=', id)
    .execute();
}

export function deletedWorkspaces(db: Executor): Promise<{ id: string; deletedAt: number }[]> {
  const deleted = db.query.selectFrom('workspaces').where('deleted_at', 'is not', null);
  return deleted.select(['id', 'deleted_at as deletedAt']).$narrowType<{ deletedAt: number }>().execute();
}

export async function removeWorkspaceRow(db: Executor, id: string): Promise<void> {
  await db.query.deleteFrom('workspaces').where('id', '=', id).execute();
}
