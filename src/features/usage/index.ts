import { DAY } from '../../platform/clock.ts';
import { deleteOlderThan, deleteRowsOf } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { adminRoutes } from './admin-routes.ts';
import { monthStart } from './months.ts';
import { thresholdSchedule } from './thresholds.ts';
import { saveTraffic } from './traffic.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { countAttempt, countRemovals, countUpload } from './accounting.ts';
export { monthStart } from './months.ts';
export { type QuotaUse, quotaRefusal, usedQuota } from './quota-rules.ts';
export { countServed, sendCountedZip } from './traffic.ts';
export { setSuspension } from './workspace-plans.ts';

const MONTHS_KEPT = 60;

export const usage: Feature = {
  workspaceRoutes,
  openRoutes: adminRoutes,

  async purgeWorkspace(services, { workspaceId }) {
    const { db } = services;
    // Or what is still in memory would be saved after the rest has gone.
    await saveTraffic(services);
    await deleteRowsOf(db, 'usage_days', 'workspace_id', workspaceId);
    await deleteRowsOf(db, 'usage_alerts', 'workspace_id', workspaceId);
    await deleteRowsOf(db, 'storage_totals', 'workspace_id', workspaceId);
  },

  work(services) {
    const { queue, db, clock } = services;
    queue.schedule(thresholdSchedule(services));
    queue.schedule({
      name: 'prune-usage',
      everyMs: DAY,
      run: () => deleteOlderThan(db, 'usage_days', 'day', monthStart(clock.now(), -MONTHS_KEPT) - 1),
    });
  },
};
