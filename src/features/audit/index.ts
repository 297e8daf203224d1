import { FILE_HISTORY_DAYS } from '../../contract/dashboard/file-actions.ts';
import { DAY, HOUR } from '../../platform/clock.ts';
import { deleteOlderThan, deleteRowsOf } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';

import { saveUses } from './gather-uses.ts';
import { auditRoutes } from './workspace-routes.ts';

export { type AuditedSetting, describeChanges } from './describe-changes.ts';
export { listFileEvents, recordFileEvents } from './file-events.ts';
export { noteLink, noteUse, notingFiles, saveUses } from './gather-uses.ts';
export { type AuditEvent, commandLineActor, keyActor, recordAudit } from './record-audit.ts';

const RETENTION_MS = 400 * DAY;

export const audit: Feature = {
  workspaceRoutes: auditRoutes,
  async purgeWorkspace(services, { workspaceId }) {
    const { db } = services;
    // Or what is still in memory would be saved after the rest has gone.
    await saveUses(services);
    await deleteRowsOf(db, 'audit_entries', 'workspace_id', workspaceId);
    await deleteRowsOf(db, 'file_events', 'workspace_id', workspaceId);
  },
  work({ queue, db, clock }) {
    queue.schedule({
      name: 'prune-audit-log',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'audit_entries', 'created_at', clock.now() - RETENTION_MS),
    });
    queue.schedule({
      name: 'prune-file-events',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'file_events', 'first_at', clock.now() - FILE_HISTORY_DAYS * DAY),
    });
  },
};
