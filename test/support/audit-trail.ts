import type { Dashboard } from './dashboard.ts';

/** A workspace's audit entries whose action starts with `prefix`, oldest first. */
export function auditTrail({ stowage, workspaceId }: Dashboard, prefix: string) {
  return stowage.sql(
    `select action, actor_label as actor, target_id as target, summary from audit_entries
     where workspace_id = '${workspaceId}' and action like '${prefix}%' order by id`,
  );
}
