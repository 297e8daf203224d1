import { sql } from 'kysely';
import { isSameValue } from '../../contract/same-value.ts';
import { checkExpected } from '../../contract/schemas/expected.ts';
import { type Project, type ProjectChange, projectChange } from '../../contract/schemas/projects.ts';
import { toFlag, toJson } from '../../platform/database/codec.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { validate } from '../../platform/http/validation.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getProject } from './project-queries.ts';

const ORIGINS_NAMED = 5;

function originsOnlyIn(project: Project, other: Project): string {
  const origins = project.uploadCorsOrigins.filter((origin) => !other.uploadCorsOrigins.includes(origin));
  const more = origins.length > ORIGINS_NAMED ? ` and ${origins.length - ORIGINS_NAMED} more` : '';
  return origins.slice(0, ORIGINS_NAMED).join(', ') + more;
}

/** What the audit log says of an update. Empty when nothing changed. */
function describeChanges(before: Project, after: Project): string {
  const [allowed, removed] = [originsOnlyIn(after, before), originsOnlyIn(before, after)];
  const extras = after.extraExtensions.join(', ');
  const days = after.retentionDays;
  const retention =
    days === null ? 'turned retention off' : `set retention to ${days} ${days === 1 ? 'day' : 'days'}`;
  const changes = [
    after.name !== before.name && `renamed it from "${before.name}"`,
    extras !== before.extraExtensions.join(', ') && `set its extra extensions to ${extras || 'none'}`,
    allowed && `allowed ${allowed}`,
    removed && `removed ${removed}`,
    days !== before.retentionDays && retention,
    after.publicCacheSeconds !== before.publicCacheSeconds &&
      `let caches keep public files for ${after.publicCacheSeconds} s`,
    !isSameValue(after.imagePresets, before.imagePresets) && 'changed its image presets',
    after.stripPublicImages !== before.stripPublicImages &&
      `set public images to be served ${after.stripPublicImages ? 'without' : 'with'} their metadata`,
  ];
  return changes.filter(Boolean).join('; ');
}

/** A change given as a function is worked out under the project's lock, so that no other is lost. */
export function updateProject(
  services: Services,
  actor: Actor,
  id: string,
  wanted: ProjectChange | ((current: Project) => ProjectChange),
): Promise<Project> {
  return services.db.transaction(async (tx) => {
    await tx.lock(`project-settings:${id}`);
    const before = await getProject(tx, actor, id);
    const change = typeof wanted === 'function' ? wanted(before) : wanted;
    checkExpected(before, change.expected);
    const origins = change.uploadCorsOrigins && [...new Set(change.uploadCorsOrigins)];
    await tx.query
      .updateTable('projects')
      .set({
        name: change.name,
        extra_extensions: change.extraExtensions && toJson([...new Set(change.extraExtensions)]),
        cors_origins: origins && toJson(origins),
        retention_days: change.retentionDays,
        public_cache_seconds: change.publicCacheSeconds,
        image_presets: change.imagePresets && toJson(change.imagePresets),
        strip_public_images:
          change.stripPublicImages === undefined ? undefined : toFlag(change.stripPublicImages),
        updated_at: services.clock.now(),
      })
      .where('id', '=', id)
      .execute();
    if (origins?.length) {
      await tx.query
        .deleteFrom('refused_origins')
        .where('project_id', '=', id)
        .where('origin', 'in', origins)
        .execute();
    }
    const after = await getProject(tx, actor, id);
    const changes = describeChanges(before, after);
    const summary = `Changed the project "${after.name}": ${changes}`;
    if (changes) await recordAudit(services, tx, actor, { action: 'project.updated', targetId: id, summary });
    return after;
  });
}

export function allowOrigin(services: Services, actor: Actor, id: string, origin: string): Promise<Project> {
  return updateProject(services, actor, id, (current) =>
    validate(projectChange, { uploadCorsOrigins: [...new Set([...current.uploadCorsOrigins, origin])] }),
  );
}

/** Ends every expiring URL that has been signed for the project's files. */
export function revokeDownloadUrls(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const { name } = await getProject(tx, actor, id);
    const now = services.clock.now();
    // It rises even if the clock has been set back.
    const later = sql<number>`case when urls_revoked_at < ${now} then ${now} else urls_revoked_at + 1 end`;
    await tx.query.updateTable('projects').set({ urls_revoked_at: later }).where('id', '=', id).execute();
    const summary = `Ended the download and upload URLs of the project "${name}"`;
    await recordAudit(services, tx, actor, { action: 'project.urls_revoked', targetId: id, summary });
  });
}
