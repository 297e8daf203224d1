/** The states of an upload session, the ways between them, and the rule of expiry. `transitions.ts` makes the moves. */
import { type RawBuilder, sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { UploadSession } from '../../../contract/schemas/uploads.ts';
import { isoTime } from '../../../platform/clock.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';

export type State =
  /** PENDING: no upload has started. */
  | 'waiting'
  /** UPLOADING, without the whole file. */
  | 'receiving'
  /** UPLOADING, with the whole file stored as one blob or as parts. */
  | 'received'
  /** One of those three, past its time. It acts as `expired`, which the next read or sweep makes it. */
  | 'lapsed'
  | 'processing'
  | 'completed'
  | 'cancelled'
  /** FAILED, for not being completed in time. */
  | 'expired'
  /** FAILED, because it could not be scanned. Its bytes are kept for a retry. */
  | 'unscanned'
  /** FAILED for good. */
  | 'failed';

const OPEN: State[] = ['waiting', 'receiving', 'received'];
const FAILED: State[] = ['expired', 'unscanned', 'failed'];

/** `action` ends the sentence of a refusal. With `reportsExpiry`, an expired session gives 410 and not 409. */
const TRANSITIONS = {
  receive: { from: OPEN, action: 'take more bytes', reportsExpiry: true },
  complete: { from: ['received'], action: 'be completed', reportsExpiry: true },
  cancel: { from: OPEN, action: 'be cancelled' },
  expire: { from: ['lapsed'], action: 'expire' },
  process: { from: ['processing'], action: 'be processed' },
  retryScan: { from: ['unscanned'], action: 'be scanned again' },
  dismiss: { from: FAILED, action: 'be dismissed' },
  erase: { from: [...OPEN, 'lapsed', 'processing', 'cancelled', ...FAILED], action: 'be erased' },
} satisfies Record<string, { from: State[]; action: string; reportsExpiry?: true }>;

export type Transition = keyof typeof TRANSITIONS;

/** An open session lapses at its time, unless an upload under way holds a lease on it. */
export function hasLapsed(session: SessionRow, now: number): boolean {
  return session.lapses_at !== null && session.lapses_at <= now && session.leases === 0;
}

/** The same rule for queries. */
export function hasLapsedSql(now: number): RawBuilder<boolean> {
  return sql`(lapses_at is not null and lapses_at <= ${now} and leases = 0)`;
}

/** Open or processing: it may yet become a file, and so reserves quota. */
export function isLiveSql(now: number): RawBuilder<boolean> {
  return sql`(ended_at is null and not ${hasLapsedSql(now)})`;
}

/** How much of the file is stored. */
export function storedBytes(session: SessionRow): number {
  return session.sha256 === null ? session.resumable_offset : session.size_bytes;
}

export function stateOf(session: SessionRow, now: number): State {
  if (hasLapsed(session, now)) return 'lapsed';
  switch (session.status) {
    case 'PENDING':
      return 'waiting';
    case 'UPLOADING':
      return storedBytes(session) === session.size_bytes ? 'received' : 'receiving';
    case 'PROCESSING':
      return 'processing';
    case 'COMPLETED':
      return 'completed';
    case 'CANCELLED':
      return 'cancelled';
    case 'FAILED':
      if (session.failure_kind === 'expired') return 'expired';
      return session.bytes_kept_until === null ? 'failed' : 'unscanned';
  }
}

export function allows(transition: Transition, session: SessionRow, now: number): boolean {
  return (TRANSITIONS[transition].from as State[]).includes(stateOf(session, now));
}

export function sessionExpired(): ApiError {
  return new ApiError('EXPIRED', 'The upload session has expired. Create a new one and send the file again.');
}

/** Throws the caller's error unless the session's state allows the transition. */
export function checkAllows(transition: Transition, session: SessionRow, now: number): void {
  if (allows(transition, session, now)) return;
  const rule = TRANSITIONS[transition];
  const state = stateOf(session, now);
  if ('reportsExpiry' in rule && (state === 'lapsed' || state === 'expired')) throw sessionExpired();
  let cause = `, so it cannot ${rule.action}.`;
  if (transition === 'complete' && OPEN.includes(state))
    cause = ' and has no bytes stored. PUT the whole file to its uploadUrl first.';
  if (transition === 'retryScan')
    cause = ' and has no unscanned bytes. Only a scan_failed upload can be retried, for seven days.';
  throw new ApiError(
    'INVALID_STATE',
    `The upload session is ${state === 'lapsed' ? 'FAILED' : session.status}${cause}`,
  );
}

/** An upload must start while its URL lasts. It may end later. */
export function checkCanStartUpload(session: SessionRow, now: number): void {
  checkAllows('receive', session, now);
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
