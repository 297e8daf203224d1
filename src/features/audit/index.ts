import { DAY, HOUR } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';

import { auditRoutes } from './workspace-routes.ts';

export { type AuditedSetting, describeChanges } from './describe-changes.ts';
export { type AuditEvent, commandLineActor, recordAudit } from './record-audit.ts';

const RETENTION_MS = 400 * DAY;

export const audit: Feature = {
  workspaceRoutes: auditRoutes,
  work({ queue, db, clock }) {
    queue.schedule({
      name: 'prune-audit-log',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'audit_entries', 'created_at', clock.now() - RETENTION_MS),
    });
  },
};
