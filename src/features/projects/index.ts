import type { Feature } from '../../platform/feature.ts';
import { closeProjects, PURGE_PROJECT } from './change-projects.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export {
  createProject,
  deleteProject,
  insertProject,
  PURGE_PROJECT,
  removeProjectRows,
} from './change-projects.ts';
export {
  allProjects,
  extraExtensionsOf,
  getProject,
  hasProject,
  isLiveProject,
  latestUrlEpoch,
  listProjects,
  projectNames,
  projectSetting,
  projectsWithRetention,
  retentionDaysOf,
  type UploadRules,
  uploadRulesOf,
  urlEpochOf,
  workspaceIdOf,
} from './project-queries.ts';
export { noteRefusedOrigin, recentRefusals } from './refused-origins.ts';
export { revokeDownloadUrls, updateProject } from './update-project.ts';

export const projects: Feature = {
  workspaceRoutes,
  closeWorkspace: closeProjects,

  async resumeOwedWork({ db, queue }) {
    const deleted = db.query.selectFrom('projects').select('id').where('deleted_at', 'is not', null);
    for (const { id } of await deleted.where('purged_at', 'is', null).execute()) {
      await db.transaction((tx) => queue.enqueue(tx, PURGE_PROJECT, { projectId: id }));
    }
  },

  async purgeProject({ db, clock }, projectId) {
    await db.query.deleteFrom('refused_origins').where('project_id', '=', projectId).execute();
    await db.query
      .updateTable('projects')
      .set({ purged_at: clock.now() })
      .where('id', '=', projectId)
      .execute();
  },
};
