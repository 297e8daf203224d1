import * as z from 'zod';
import { pathId, success } from '../../contract/schemas/common.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Actor, Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { revokeDownloadUrls } from '../projects/index.ts';
import { lockSession } from './sessions/queries.ts';
import { revokeUrl } from './sessions/transitions.ts';
import { sessionsUnderWay } from './sessions/unfinished.ts';

async function revokeUrls(services: Services, actor: Actor, projectId: string): Promise<void> {
  const { db } = services;
  await revokeDownloadUrls(services, actor, projectId);
  const open = await sessionsUnderWay(db, { workspaceId: actor.workspaceId, projectId })
    .select('id')
    .where('lapses_at', 'is not', null)
    .orderBy('id')
    .execute();
  for (let at = 0; at < open.length; at += BATCH_SIZE) {
    await db.transaction(async (tx) => {
      for (const { id } of open.slice(at, at + BATCH_SIZE)) {
        const session = await lockSession(tx, id);
        if (session) await revokeUrl(services, tx, session);
      }
    });
  }
}

export function revokeUrlsRoute(routes: Routes, services: Services): void {
  routes.post(
    '/projects/:projectId/revoke-urls',
    {
      config: { permission: 'project:manage' },
      schema: {
        tags: ['Projects'],
        operationId: 'revokeProjectUrls',
        summary: 'End every expiring download URL and every upload URL given out so far',
        description:
          'Public URLs stay. An upload whose bytes have all arrived can still be completed; any other fails as `expired`.',
        params: z.object({ projectId: pathId }),
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await revokeUrls(services, member, params.projectId);
      return { success: true as const };
    },
  );
}
