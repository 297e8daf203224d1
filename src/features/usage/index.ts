import { DAY } from '../../platform/clock.ts';
import { deleteOlderThan } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { adminRoutes } from './admin-routes.ts';
import { monthStart } from './months.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { countAttempt, countRemovals, countUpload } from './accounting.ts';
export { monthStart } from './months.ts';
export { type QuotaUse, quotaRefusal, usedQuota } from './quota-rules.ts';

const MONTHS_KEPT = 60;

export const usage: Feature = {
  workspaceRoutes,
  openRoutes: adminRoutes,

  work({ queue, db, clock }) {
    queue.schedule({
      name: 'prune-usage',
      everyMs: DAY,
      run: () => deleteOlderThan(db, 'usage_days', 'day', monthStart(clock.now(), -MONTHS_KEPT) - 1),
    });
  },
};
