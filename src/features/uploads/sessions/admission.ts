/** What decides whether an upload may begin, whichever way it comes in: what it declares, then the plan's limits. */
import { sql } from 'kysely';
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { checkDeclaredType, type FileName, parseFileName } from '../../../contract/file-names.ts';
import { fileTypeOf } from '../../../contract/file-types.ts';
import { type ImageParameters, isImage } from '../../../contract/images.ts';
import type { Limits } from '../../../contract/plans.ts';
import type { Metadata, UploadSource } from '../../../contract/schemas/files.ts';
import { MINUTE, SECOND } from '../../../platform/clock.ts';
import { toFlag, toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import { type RateLimitStatus, rateLimitHeaders } from '../../../platform/rate-limits/rate-limit.ts';
import { rateLimitStatus, takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { fillPreset } from '../../media/index.ts';
import { type UploadRules, uploadRulesOf } from '../../projects/index.ts';
import { countAttempt, monthStart, type QuotaUse, quotaRefusal, usedQuota } from '../../usage/index.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { insertSession } from './queries.ts';
import { isLiveSql } from './states.ts';

/** Whoever sends a file. */
export interface Uploader extends Scope {
  via: UploadSource;
  limits: Limits;
  /** The limit on sessions a minute, and idempotency, apply to keys only. */
  apiKeyId?: string;
  /** Tells anonymous senders apart. It is kept until the file has arrived. */
  sender?: string;
}

export interface UploadRequest {
  projectId: string;
  filename: string;
  contentType?: string;
  correctType?: boolean;
  analyze?: boolean;
  transform?: ImageParameters;
  size: number;
  isPublic?: boolean;
  metadata?: Metadata;
  sha256?: string;
  folderId?: string;
}

/** A request whose name, type and size are allowed. */
export type DeclaredUpload = UploadRequest & { name: FileName };

export function tooLarge(limits: Limits, field: string): ApiError {
  const megabytes = Number((limits.maxFileSize / 1024 ** 2).toFixed(2));
  const limit = `${exactBytes(limits.maxFileSize)}${megabytes >= 1 ? ` (${megabytes} MB)` : ''}`;
  return invalid(field, `The file is too large: the size limit is ${limit}. Send a smaller one.`);
}

export function declareUpload(
  { limits }: Uploader,
  request: UploadRequest,
  { extraExtensions, imagePresets }: UploadRules,
): DeclaredUpload {
  const { filename, contentType, correctType, transform } = request;
  const name = parseFileName(filename, { extraExtensions, contentType, correctType });
  if (!correctType) {
    if (contentType === undefined)
      throw invalid(
        'contentType',
        `contentType is required. Declare it as "${fileTypeOf(name.extension).mime}".`,
      );
    checkDeclaredType(name.extension, contentType);
  }
  if (request.size > limits.maxFileSize) throw tooLarge(limits, 'size');
  if (transform && !isImage(name.extension))
    throw invalid(
      'transform',
      `A .${name.extension} file is not an image that can be transformed. Leave transform out.`,
    );
  return { name, ...request, transform: transform && fillPreset(transform, imagePresets) };
}

export async function checkProject(
  db: Executor,
  uploader: Uploader,
  projectId: string,
): Promise<UploadRules> {
  const rules = await uploadRulesOf(db, uploader, projectId);
  if (rules) return rules;
  throw new ApiError(
    'FORBIDDEN',
    `The project ${projectId} is outside your scope. Check projectId against GET /public/whoami.`,
  );
}

/** One statement, so an upload that completes meanwhile is seen as reserved or as counted, never as both or neither. */
const selectQuotaUse = prepared(
  (db, at: { workspaceId: string; projectId: string; month: number; now: number }) => ({
    compile: () =>
      sql<QuotaUse>`
      select * from ${usedQuota(at.workspaceId, at.month)},
        (select count(*) as "reservedUploads", coalesce(sum(size_bytes), 0) as "reservedBytes",
            count(case when project_id = ${at.projectId} then lapses_at end) as "pendingSessions",
            count(case when project_id = ${at.projectId} and uploaded_via = 'intake' then lapses_at end) as "pendingIntakeSessions"
          from upload_sessions where workspace_id = ${at.workspaceId} and ${isLiveSql(at.now)}) as live
    `.compile(db.query),
  }),
);

/** Why one more upload does not fit, if so. The workspace stays locked until `tx`, which adds the upload, ends. */
export async function overQuota(
  tx: Transaction,
  { workspaceId, limits, via }: Uploader,
  { projectId, size }: Pick<UploadRequest, 'projectId' | 'size'>,
  now: number,
): Promise<ApiError | undefined> {
  const { monthlyUploads, monthlyAttempts, pendingSessions, storageBytes, monthlyTrafficBytes } = limits;
  if ((monthlyUploads ?? monthlyAttempts ?? pendingSessions ?? storageBytes ?? monthlyTrafficBytes) === null)
    return undefined;
  await tx.lock(`workspace:${workspaceId}`);
  const [use] = await selectQuotaUse(tx, { workspaceId, projectId, month: monthStart(now), now });
  return use && quotaRefusal(limits, use, { size, via }, now);
}

/** Whether the workspace's storage has room for this much more than a live session has reserved. */
export async function hasRoomToGrow(
  tx: Transaction,
  session: SessionRow,
  bytes: number,
  now: number,
): Promise<boolean> {
  if (bytes <= 0) return true;
  const { workspace_id: workspaceId, project_id: projectId } = session;
  const { storageBytes } = (await getWorkspace(tx, workspaceId)).limits;
  if (storageBytes === null) return true;
  await tx.lock(`workspace:${workspaceId}`);
  const [use] = await selectQuotaUse(tx, { workspaceId, projectId, month: monthStart(now), now });
  return use === undefined || use.storedBytes + use.reservedBytes + bytes <= storageBytes;
}

/**
 * Makes a session, under the plan's limits. A refusal is thrown before anything is written, so it counts for nothing
 * even in a transaction that goes on to commit. `rate` is what is left of the limit on sessions a minute.
 */
export async function admitUpload(
  { clock, settings }: Services,
  tx: Transaction,
  uploader: Uploader,
  upload: DeclaredUpload,
  state: Partial<SessionRow> = {},
): Promise<{ session: SessionRow; rate: RateLimitStatus | undefined }> {
  const now = clock.now();
  const { apiKeyId: subject, limits } = uploader;
  const limit = limits.sessionsPerMinute;
  const perMinute = subject !== undefined &&
    limit !== null && { policy: 'sessions', limit, windowMs: MINUTE };
  const refusal = await overQuota(tx, uploader, upload, now);
  if (refusal && perMinute)
    refusal.options.headers = rateLimitHeaders(await rateLimitStatus(tx, perMinute, subject, now));
  if (refusal) throw refusal;
  const cause = `This API key may start ${limit} upload sessions a minute.`;
  const rate = perMinute ? await takeRate(tx, perMinute, { subject, now, cause }) : undefined;

  const expiresAt = now + settings.uploadTtlSeconds * SECOND;
  const session: SessionRow = {
    id: newId(),
    workspace_id: uploader.workspaceId,
    project_id: upload.projectId,
    file_id: newId(),
    uploaded_via: uploader.via,
    sender: uploader.sender ?? null,
    status: 'PENDING',
    original_name: upload.name.path,
    metadata: upload.metadata ? toJson(upload.metadata) : null,
    folder_id: upload.folderId ?? null,
    extension: upload.name.extension,
    is_public: toFlag(upload.isPublic ?? false),
    correct_type: toFlag(upload.correctType ?? false),
    wants_info: toFlag(upload.analyze ?? false),
    transform: upload.transform ? toJson(upload.transform) : null,
    expected_mime: upload.contentType ?? '',
    expected_sha256: upload.sha256 ?? null,
    size_bytes: upload.size,
    blob_key: null,
    sha256: null,
    lacks_signature: 0,
    content_fault: null,
    charset: null,
    scan_errors: 0,
    failure_kind: null,
    failure_reason: null,
    dismissed: 0,
    expires_at: expiresAt,
    lapses_at: expiresAt,
    leases: 0,
    leased_until: 0,
    resumable_offset: 0,
    resumable_hash: null,
    resumable_writer: null,
    sealed_source: null,
    queued_at: null,
    bytes_kept_until: null,
    created_at: now,
    ended_at: null,
    ...state,
  };
  await insertSession(tx, session);
  await countAttempt(tx, session, now);
  return { session, rate };
}
