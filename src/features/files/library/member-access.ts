import type { Access, AccessQuery, Variant } from '../../../contract/schemas/files.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { noteUse } from '../../audit/index.ts';
import { signedUrl } from '../downloads/download-urls.ts';
import { accessTo } from '../downloads/grant-access.ts';
import { checkCanPresent } from '../downloads/pictures.ts';
import { auditFiles } from './audit-files.ts';
import { getFile } from './file-queries.ts';

export const THUMBNAIL_URL_SECONDS = 3600;

/** The CDN does not know who fetches a URL, so the audit log records who was given one. */
export async function grantAccess(
  services: Services,
  actor: Actor,
  id: string,
  query: AccessQuery,
): Promise<Access> {
  const file = await getFile(services.db, actor, id);
  const access = await accessTo(services, file, query);
  if (query.variant === 'original') {
    const entry =
      query.download === 'true'
        ? ({ action: 'file.downloaded', verb: 'Downloaded' } as const)
        : ({ action: 'file.accessed', verb: 'Previewed or took a link to' } as const);
    await auditFiles(services, services.db, actor, [file], entry);
  } else if (actor.tokenId) noteUse(services, actor, file.id, 'file.accessed');
  return access;
}

/** Signed even for a public file, so that it still works once the file is private. */
export async function thumbnailUrl(
  services: Services,
  actor: Actor,
  id: string,
  variant: Variant,
): Promise<string> {
  const file = await getFile(services.db, actor, id);
  const presentation = { variant, download: false };
  checkCanPresent(services, file, presentation);
  if (actor.tokenId) noteUse(services, actor, file.id, 'file.accessed');
  return signedUrl(services, file, THUMBNAIL_URL_SECONDS, presentation).url;
}
