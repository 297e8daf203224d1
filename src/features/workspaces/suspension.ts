/** Suspension is one column, which each way in reads along with what it reads anyway. Nothing remembers it. */
import { type RawBuilder, sql } from 'kysely';
import { ApiError } from '../../contract/errors.ts';
import type { Flag } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getWorkspace } from './workspaces.ts';

/** For another feature's query to select. */
export function isSuspendedSql(column: `${string}.workspace_id`): RawBuilder<Flag> {
  return sql`(select count(workspaces.suspended_at) from workspaces where workspaces.id = ${sql.ref(column)})`;
}

const selectSuspended = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('workspaces').select('id').where('id', '=', id).where('suspended_at', 'is not', null),
);

/** It gives no reason, since whoever holds a link or a key may be a stranger. */
export function workspaceSuspended(): ApiError {
  return new ApiError(
    'FORBIDDEN',
    "The workspace is suspended. Its owners can ask the server's administrator to restore it.",
    {
      extra: { suspended: true },
    },
  );
}

export async function checkNotSuspended(db: Executor, id: string): Promise<void> {
  if ((await selectSuspended(db, { id })).length > 0) throw workspaceSuspended();
}

/** A null `reason` restores the workspace. Says whether anything changed. */
export async function saveSuspension(
  services: Services,
  tx: Transaction,
  actor: Actor,
  reason: string | null,
): Promise<boolean> {
  await tx.lock(`workspace:${actor.workspaceId}`);
  const { id, suspension } = await getWorkspace(tx, actor.workspaceId);
  if ((suspension?.reason ?? null) === reason) return false;
  const since = suspension ? Date.parse(suspension.suspendedAt) : services.clock.now();
  await tx.query
    .updateTable('workspaces')
    .set({ suspended_at: reason === null ? null : since, suspension_reason: reason })
    .where('id', '=', id)
    .execute();
  const event =
    reason === null
      ? { action: 'workspace.restored', summary: 'Restored the workspace' }
      : { action: 'workspace.suspended', summary: `Suspended the workspace: ${reason}` };
  await recordAudit(services, tx, actor, { ...event, targetId: id });
  return true;
}
