import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Services } from '../../platform/services.ts';
import { workspaceIdOf } from '../projects/index.ts';
import { eraseProjectFromLog } from './log/erase-subjects.ts';
import { lockWebhooks } from './manage-webhooks.ts';
import { webhooksOf } from './webhook-queries.ts';

/**
 * Runs after the project's files are removed, so their `file.deleted` events are recorded, and stay owed. An
 * endpoint that named only this project is left with an empty list, which matches nothing.
 */
export async function purgeProject(services: Services, projectId: string): Promise<void> {
  await eraseProjectFromLog(services, projectId);
  await services.db.transaction(async (tx) => {
    const workspaceId = await workspaceIdOf(tx, projectId);
    if (workspaceId === undefined) return;
    const scope = { workspaceId };
    await lockWebhooks(tx, scope);
    for (const { id, project_ids } of await webhooksOf(tx, scope).select(['id', 'project_ids']).execute()) {
      const named = project_ids === null ? [] : fromJson(project_ids);
      if (!named.includes(projectId)) continue;
      const remaining = toJson(named.filter((other) => other !== projectId));
      await tx.query.updateTable('webhooks').set({ project_ids: remaining }).where('id', '=', id).execute();
    }
  });
}
