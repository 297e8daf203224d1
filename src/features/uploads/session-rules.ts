import { ApiError } from '../../contract/errors.ts';
import type { UploadSession } from '../../contract/schemas/uploads.ts';
import { DAY, HOUR, isoTime } from '../../platform/clock.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';

/** How long stored bytes wait for complete. */
export const COMPLETE_WITHIN_MS = HOUR;
export const UNSCANNED_BYTES_KEPT_MS = 7 * DAY;
export const ENDED_SESSIONS_KEPT_MS = 90 * DAY;

/** PENDING or UPLOADING: it can take bytes, be completed and be cancelled. */
export function isOpen(session: SessionRow): boolean {
  return session.status === 'PENDING' || session.status === 'UPLOADING';
}

/** Open by its row, but past its time with no upload under way. */
export function hasLapsed(session: Pick<SessionRow, 'lapses_at' | 'leased_until'>, now: number): boolean {
  return session.lapses_at !== null && session.lapses_at <= now && session.leased_until <= now;
}

export function wrongStatus(status: string, action: string): ApiError {
  return new ApiError('INVALID_STATE', `The upload session is ${status}, so it cannot ${action}.`);
}

export function sessionExpired(): ApiError {
  return new ApiError('EXPIRED', 'The upload session has expired. Create a new one and send the file again.');
}

/** Throws 410 for a lapsed session, whether or not its row says so yet, and 409 for any other that is not open. */
export function checkOpen(session: SessionRow, now: number, action: string): void {
  if (hasLapsed(session, now) || session.failure_reason?.startsWith('expired:')) throw sessionExpired();
  if (!isOpen(session)) throw wrongStatus(session.status, action);
}

export function checkCanStartUpload(session: SessionRow, now: number): void {
  checkOpen(session, now, 'take more bytes');
  if (session.expires_at <= now) throw sessionExpired();
}

export function toUploadSession(session: SessionRow): UploadSession {
  return {
    id: session.id,
    workspaceId: session.workspace_id,
    projectId: session.project_id,
    fileId: session.file_id,
    status: session.status,
    expectedSize: session.size_bytes,
    expectedMime: session.expected_mime,
    expiresAt: isoTime(session.expires_at),
    completedAt: session.status === 'COMPLETED' ? isoTime(session.ended_at) : null,
    failureReason: session.failure_reason,
    createdAt: isoTime(session.created_at),
  };
}
