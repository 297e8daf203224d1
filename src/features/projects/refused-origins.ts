import type { RefusedOrigin } from '../../contract/dashboard/projects.ts';
import { notFound } from '../../contract/errors.ts';
import { normalizeOrigin } from '../../contract/origins.ts';
import { DAY, isoTime } from '../../platform/clock.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getProject } from './project-queries.ts';

const KEPT_FOR_EACH_PROJECT = 10;
const REFUSALS_SHOWN_MS = 7 * DAY;
const MAX_ORIGIN_LENGTH = 300;

/** Tells the operator of a browser origin that a project does not allow, in the log and for the dashboard. */
export async function noteRefusedOrigin(
  { db, clock, log }: Services,
  projectId: string,
  sent: string,
): Promise<void> {
  const origin = sent.length <= MAX_ORIGIN_LENGTH ? normalizeOrigin(sent) : undefined;
  if (origin === undefined || !/^[\w.+:/[\]-]+$/.test(origin)) {
    log.warn(
      { projectId, origin: sent.slice(0, MAX_ORIGIN_LENGTH) },
      'Refused an upload from an origin that cannot be allowed',
    );
    return;
  }
  log.warn(
    { projectId, origin },
    `Refused an upload from ${origin}. To allow it, add it to the project's upload CORS origins (uploadCorsOrigins) in the dashboard, or run: stowage projects update ${projectId} --add-origin ${origin}`,
  );
  const seen = { last_seen_at: clock.now() };
  await db.transaction(async (tx) => {
    await tx.query
      .insertInto('refused_origins')
      .values({ project_id: projectId, origin, ...seen })
      .onConflict((conflict) => conflict.columns(['project_id', 'origin']).doUpdateSet(seen))
      .execute();
    const latest = tx.query
      .selectFrom('refused_origins')
      .select('origin')
      .where('project_id', '=', projectId)
      .orderBy('last_seen_at', 'desc')
      .limit(KEPT_FOR_EACH_PROJECT);
    await tx.query
      .deleteFrom('refused_origins')
      .where('project_id', '=', projectId)
      .where('origin', 'not in', latest)
      .execute();
  });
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

/** The origins that these projects refused in the last week, the latest first. */
export async function recentRefusals(
  { db, clock }: Services,
  projectIds: string[],
): Promise<(RefusedOrigin & { projectId: string })[]> {
  const rows = await db.query
    .selectFrom('refused_origins')
    .selectAll()
    .where('project_id', 'in', projectIds)
    .where('last_seen_at', '>', clock.now() - REFUSALS_SHOWN_MS)
    .orderBy('last_seen_at', 'desc')
    .execute();
  return rows.map((row) => ({
    projectId: row.project_id,
    origin: row.origin,
    lastSeenAt: isoTime(row.last_seen_at),
  }));
}
