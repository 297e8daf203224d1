/**
 * A deleted workspace vanishes in one transaction, and a job then purges it. Its row and those of its projects stay
 * for an hour, emptied, so that a second purge finds whatever a request that was under way has written since.
 */
import { deleteWorkspaceRequest } from '../contract/dashboard/workspace.ts';
import { ApiError } from '../contract/errors.ts';
import { success } from '../contract/schemas/common.ts';
import { checkIsOwner, confirmSignedIn } from '../features/accounts/index.ts';
import { projectNames, removeProjectRows } from '../features/projects/index.ts';
import {
  deletedWorkspaces,
  getWorkspace,
  markWorkspaceDeleted,
  removeWorkspaceRow,
} from '../features/workspaces/index.ts';
import { HOUR } from '../platform/clock.ts';
import type { Actor, Routes } from '../platform/http/routes.ts';
import type { Job } from '../platform/queue/queue.ts';
import type { Services } from '../platform/services.ts';
import { FEATURES } from './features.ts';

const PURGE_WORKSPACE: Job<{ workspaceId: string; isLast: boolean }> = {
  name: 'purge-workspace',
  concurrency: 1,
};
const LAST_PURGE_AFTER_MS = HOUR;

async function deleteWorkspace(services: Services, actor: Actor): Promise<void> {
  const { workspaceId, userId, address } = actor;
  await services.db.transaction(async (tx) => {
    await checkIsOwner(tx, actor);
    for (const feature of FEATURES) await feature.closeWorkspace?.(services, tx, workspaceId);
    await markWorkspaceDeleted(services, tx, workspaceId);
    await services.queue.enqueue(tx, PURGE_WORKSPACE, { workspaceId, isLast: false });
  });
  // Its audit log goes with it, so this line is the record.
  services.log.info({ workspaceId, userId, address }, 'An owner deleted a workspace');
}

async function purgeWorkspace(services: Services, workspaceId: string, isLast: boolean): Promise<void> {
  const { db } = services;
  const projectIds = (await projectNames(db, workspaceId).execute()).map(({ id }) => id);
  for (const projectId of projectIds)
    for (const feature of FEATURES) await feature.purgeProject?.(services, projectId);
  for (const feature of FEATURES) await feature.purgeWorkspace?.(services, { workspaceId, projectIds });
  if (!isLast) return;
  await removeProjectRows(db, workspaceId);
  await removeWorkspaceRow(db, workspaceId);
}

/** The schedule also takes up a purge after a restore, which brings no jobs. */
export function workOnDeletedWorkspaces(services: Services): void {
  const { queue, db, clock } = services;
  queue.work(PURGE_WORKSPACE, ({ workspaceId, isLast }) => purgeWorkspace(services, workspaceId, isLast));
  queue.schedule({
    name: 'purge-deleted-workspaces',
    everyMs: HOUR,
    async run() {
      for (const { id: workspaceId, deletedAt } of await deletedWorkspaces(db)) {
        const isLast = clock.now() - deletedAt >= LAST_PURGE_AFTER_MS;
        await db.transaction((tx) => queue.enqueue(tx, PURGE_WORKSPACE, { workspaceId, isLast }));
      }
    },
  });
}

export function deleteWorkspaceRoute(routes: Routes, services: Services): void {
  routes.delete(
    '',
    {
      config: { permission: 'workspace:manage', peopleOnly: true },
      schema: {
        tags: ['Team'],
        operationId: 'deleteWorkspace',
        summary: 'Delete the workspace, with all that it holds',
        description: 'Its keys, tokens and download URLs stop working at once, and no webhook is told.',
        body: deleteWorkspaceRequest,
        response: { 200: success },
      },
    },
    async (request) => {
      const { member, body } = request;
      const { name } = await getWorkspace(services.db, member.workspaceId);
      if (body.name !== name)
        throw new ApiError(
          'INVALID_STATE',
          `This workspace is called "${name}". Give that name to delete it.`,
        );
      await confirmSignedIn(services, request, body.password);
      await deleteWorkspace(services, member);
      return { success: true as const };
    },
  );
}
