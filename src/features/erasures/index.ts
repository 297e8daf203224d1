import { DAY, HOUR, SECOND } from '../../platform/clock.ts';
import { deleteOlderThan, deleteRowsOf } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import { ERASE, finishErasures, resumeErasures, runErasure } from './run-erasure.ts';
import { workspaceRoutes } from './workspace-routes.ts';

/** As long as the audit log, which points at them. */
const KEPT_MS = 400 * DAY;

export const erasures: Feature = {
  workspaceRoutes,
  resumeOwedWork: resumeErasures,
  async purgeWorkspace({ db }, { projectIds }) {
    for (const projectId of projectIds) {
      const ofProject = db.query.selectFrom('erasures').select('id').where('project_id', '=', projectId);
      for (const { id } of await ofProject.where('done_at', 'is', null).execute())
        await deleteRowsOf(db, 'erasure_items', 'erasure_id', id);
      await deleteRowsOf(db, 'erasures', 'project_id', projectId);
    }
  },
  work(services) {
    const { queue, db, clock } = services;
    queue.work(ERASE, ({ erasureId }) => runErasure(services, erasureId));
    queue.schedule({ name: 'finish-erasures', everyMs: 15 * SECOND, run: () => finishErasures(services) });
    queue.schedule({
      name: 'prune-erasures',
      everyMs: HOUR,
      run: () => deleteOlderThan(db, 'erasures', 'done_at', clock.now() - KEPT_MS),
    });
  },
};
