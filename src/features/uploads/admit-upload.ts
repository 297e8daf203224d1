import { ApiError } from '../../contract/errors.ts';
import { MINUTE, SECOND } from '../../platform/clock.ts';
import { toFlag, toJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import { newId } from '../../platform/ids.ts';
import {
  type RateLimit,
  type RateStanding,
  rateLimitHeaders,
} from '../../platform/rate-limits/rate-limit.ts';
import { rateStanding, takeRate } from '../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../platform/services.ts';
import { checkQuota, countAttempt } from '../usage/index.ts';
import type { DeclaredUpload, Uploader } from './declare-upload.ts';
import { insertSession } from './session-queries.ts';

export interface Admission {
  session: SessionRow;
  /** Of the limit on sessions a minute, where there is one. */
  standing: RateStanding | undefined;
}

function sessionRate({ limits, apiKeyId }: Uploader): { rate: RateLimit; subject: string } | undefined {
  if (apiKeyId === undefined || limits.sessionsPerMinute === null) return undefined;
  return {
    rate: { policy: 'sessions', limit: limits.sessionsPerMinute, windowMs: MINUTE },
    subject: apiKeyId,
  };
}

/**
 * Every way in makes its sessions here, under the plan's limits. A refusal is thrown before anything is
 * written, so it counts for nothing even in a transaction that goes on to commit.
 */
export async function admitUpload(
  { clock, settings }: Services,
  tx: Transaction,
  uploader: Uploader,
  upload: DeclaredUpload,
  state: Partial<SessionRow> = {},
): Promise<Admission> {
  const now = clock.now();
  const limited = sessionRate(uploader);
  const { workspaceId, limits } = uploader;
  try {
    await checkQuota(tx, { workspaceId, projectId: upload.projectId, limits, size: upload.size }, now);
  } catch (error) {
    if (limited && error instanceof ApiError) {
      error.options.headers = rateLimitHeaders(await rateStanding(tx, limited.rate, limited.subject, now));
    }
    throw error;
  }
  const cause = `This API key may start ${limits.sessionsPerMinute} upload sessions a minute.`;
  const standing = limited && (await takeRate(tx, limited.rate, { subject: limited.subject, now, cause }));

  const expiresAt = now + settings.uploadTtlSeconds * SECOND;
  const session: SessionRow = {
    id: newId(),
    workspace_id: workspaceId,
    project_id: upload.projectId,
    file_id: newId(),
    uploaded_via: uploader.via,
    status: 'PENDING',
    original_name: upload.name.path,
    metadata: upload.metadata ? toJson(upload.metadata) : null,
    extension: upload.name.extension,
    is_public: toFlag(upload.isPublic ?? false),
    expected_mime: upload.contentType,
    expected_sha256: upload.sha256 ?? null,
    size_bytes: upload.size,
    blob_key: null,
    sha256: null,
    lacks_signature: 0,
    content_fault: null,
    charset: null,
    scan_errors: 0,
    failure_reason: null,
    expires_at: expiresAt,
    lapses_at: expiresAt,
    leases: 0,
    leased_until: 0,
    resumable_offset: 0,
    resumable_writer: null,
    queued_at: null,
    bytes_kept_until: null,
    created_at: now,
    ended_at: null,
    ...state,
  };
  await insertSession(tx, session);
  await countAttempt(tx, session, now);
  return { session, standing };
}
