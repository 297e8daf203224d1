import type { SelectQueryBuilder } from 'kysely';
import type { Suspension, Workspace } from '../../contract/dashboard/workspace.ts';
import { notFound } from '../../contract/errors.ts';
import { type LimitOverrides, type Limits, withOverrides } from '../../contract/plans.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson, type Json, toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { WorkspaceRow } from '../../platform/database/tables/workspaces.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { holdPlan } from './plans.ts';

export type { Workspace };

type WorkspaceWithPlan = WorkspaceRow & { plan_label: string; plan_limits: Json<Limits> };

/** Each workspace with its plan, also for another feature to join on. */
export function workspacePlans(
  db: Executor,
): SelectQueryBuilder<Tables, 'workspaces' | 'plans', WorkspaceWithPlan> {
  return db.query
    .selectFrom('workspaces')
    .innerJoin('plans', 'plans.name', 'workspaces.plan')
    .selectAll('workspaces')
    .select(['plans.label as plan_label', 'plans.limits as plan_limits'])
    .where('workspaces.deleted_at', 'is', null);
}

export function limitsOf(row: Pick<WorkspaceWithPlan, 'plan_limits' | 'limit_overrides'>): Limits {
  return withOverrides(fromJson(row.plan_limits), fromJson(row.limit_overrides));
}

export function suspensionOf(
  row: Pick<WorkspaceRow, 'suspended_at' | 'suspension_reason'>,
): Suspension | null {
  if (row.suspended_at === null) return null;
  return { reason: row.suspension_reason ?? '', suspendedAt: isoTime(row.suspended_at) };
}

function toWorkspace(row: WorkspaceWithPlan): Workspace {
  return {
    id: row.id,
    name: row.name,
    plan: row.plan,
    planLabel: row.plan_label,
    overrides: fromJson(row.limit_overrides),
    limits: limitsOf(row),
    suspension: suspensionOf(row),
    createdAt: isoTime(row.created_at),
  };
}

export async function insertWorkspace(
  { clock }: Services,
  tx: Transaction,
  { name, plan }: { name: string; plan: string },
): Promise<Workspace> {
  await holdPlan(tx, plan);
  const row = {
    id: newId(),
    name,
    plan,
    limit_overrides: toJson<LimitOverrides>({}),
    created_at: clock.now(),
    deleted_at: null,
  };
  await tx.query.insertInto('workspaces').values(row).execute();
  return getWorkspace(tx, row.id);
}

export async function findWorkspace(db: Executor, id: string): Promise<Workspace | undefined> {
  const row = await workspacePlans(db).where('id', '=', id).executeTakeFirst();
  return row && toWorkspace(row);
}

export async function getWorkspace(db: Executor, id: string): Promise<Workspace> {
  const workspace = await findWorkspace(db, id);
  if (workspace === undefined) throw notFound('workspace');
  return workspace;
}

/** Oldest first. */
export async function listWorkspaces(db: Executor, limit: number, afterId = ''): Promise<Workspace[]> {
  const workspaces = workspacePlans(db).where('id', '>', afterId);
  return (await workspaces.orderBy('id').limit(limit).execute()).map(toWorkspace);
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
