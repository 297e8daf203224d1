import type { RefusedOrigin } from '../../contract/dashboard/projects.ts';
import { notFound } from '../../contract/errors.ts';
import { DAY, isoTime } from '../../platform/clock.ts';
import type { Actor, Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getProject } from './project-queries.ts';

const SHOWN_FOR_MS = 7 * DAY;

/** Latest first. A project keeps only a few, so they fit one page. */
export async function listRefusedOrigins(
  { db, clock }: Services,
  scope: Scope,
  id: string,
): Promise<RefusedOrigin[]> {
  const { uploadCorsOrigins } = await getProject(db, scope, id);
  const rows = await db.query
    .selectFrom('refused_origins')
    .select(['origin', 'last_seen_at'])
    .where('project_id', '=', id)
    .where('last_seen_at', '>', clock.now() - SHOWN_FOR_MS)
    .orderBy('last_seen_at', 'desc')
    .execute();
  return rows
    .filter(({ origin }) => !uploadCorsOrigins.includes(origin))
    .map(({ origin, last_seen_at }) => ({ origin, lastSeenAt: isoTime(last_seen_at) }));
}

/** Takes it off the list until it is refused again. */
export function dismissRefusedOrigin(
  services: Services,
  actor: Actor,
  id: string,
  origin: string,
): Promise<void> {
  return services.db.transaction(async (tx) => {
    const { name } = await getProject(tx, actor, id);
    const dismissed = await tx.query
      .deleteFrom('refused_origins')
      .where('project_id', '=', id)
      .where('origin', '=', origin)
      .returning('origin')
      .execute();
    if (dismissed.length === 0) throw notFound('refused origin');
    const summary = `Dismissed the refused origin ${origin} of the project "${name}"`;
    await recordAudit(services, tx, actor, { action: 'project.origin_dismissed', targetId: id, summary });
  });
}
