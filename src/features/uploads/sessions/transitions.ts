/** Every change to a session after its admission. Each takes a locked row, and `states.ts` says when it is allowed. */
import { ApiError } from '../../../contract/errors.ts';
import type { FailureKind } from '../../../contract/schemas/uploads.ts';
import { removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import type { SizedBlob } from '../../../platform/blobs/blob-store.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow, StoredBytes } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import { eraseFromWebhookLog } from '../../webhooks/index.ts';
import { enqueueProcessing } from '../process/jobs.ts';
import { updateSession } from './queries.ts';
import { allows, checkAllows, checkCanStartUpload, stateOf, storedBytes } from './states.ts';

/** How long a whole file waits for complete. */
const COMPLETE_WITHIN_MS = HOUR;
const UNSCANNED_BYTES_KEPT_MS = 7 * DAY;
export const LEASE_MS = MINUTE;
/** Longer than what remains of any transaction. */
const NEAR_LAPSE_MS = MINUTE;
const MAX_PARTS = 10_000;

export interface Failure {
  kind: FailureKind;
  sentence: string;
}

const NAMELESS = { original_name: '', metadata: null };

/**
 * The time, for a transition that extends a session's life. Admission sees only what is committed, so without this
 * lock it could hand the quota of a session that lapses meanwhile to another upload.
 */
async function timeToExtend({ clock }: Services, tx: Transaction, session: SessionRow): Promise<number> {
  if (session.lapses_at !== null && session.lapses_at < clock.now() + NEAR_LAPSE_MS)
    await tx.lock(`workspace:${session.workspace_id}`);
  return clock.now();
}

/** A PUT or PATCH begins, and takes a lease. A PATCH names itself as the `writer`, which ends any earlier one. */
export async function startUpload(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  writer = session.resumable_writer,
): Promise<SessionRow> {
  const now = await timeToExtend(services, tx, session);
  checkCanStartUpload(session, now);
  const lease = { leases: session.leases + 1, leased_until: now + LEASE_MS };
  return updateSession(tx, session, { status: 'UPLOADING', resumable_writer: writer, ...lease });
}

/** A PUT or PATCH has ended without `attachBytes`. */
export function endUpload(tx: Transaction, session: SessionRow): Promise<SessionRow> {
  return updateSession(tx, session, { leases: Math.max(0, session.leases - 1) });
}

/** A PUT or PATCH has stored the whole file as one blob, which replaces any earlier bytes. It gives its lease back. */
export async function attachBytes(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  bytes: StoredBytes,
): Promise<void> {
  const now = services.clock.now();
  checkAllows('receive', session, now);
  await removeBytes(services, tx, session);
  await updateSession(tx, session, {
    lapses_at: Math.max(session.expires_at, now + COMPLETE_WITHIN_MS),
    leases: Math.max(0, session.leases - 1),
    resumable_writer: null,
    sender: null,
    ...bytes,
  });
}

/** A PATCH has stored the next piece of the file. Progress extends the session's life. */
export async function addPart(
  { clock, settings }: Services,
  tx: Transaction,
  session: SessionRow,
  part: SizedBlob,
  hashSoFar: string | null,
): Promise<SessionRow> {
  const now = clock.now();
  checkAllows('receive', session, now);
  const { count } = await tx.query
    .selectFrom('upload_parts')
    .where('upload_id', '=', session.id)
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  if (count >= MAX_PARTS) {
    const message = 'This upload is already in 10,000 pieces. Start again with a larger chunk size.';
    throw new ApiError('VALIDATION_ERROR', message);
  }
  const offset = session.resumable_offset;
  await tx.query
    .insertInto('upload_parts')
    .values({
      upload_id: session.id,
      start_offset: offset,
      blob_key: part.key,
      size_bytes: part.size,
      sha256: null,
    })
    .execute();
  const isLast = offset + part.size === session.size_bytes;
  const expiresAt = now + settings.uploadTtlSeconds * SECOND;
  return updateSession(tx, session, {
    resumable_offset: offset + part.size,
    resumable_hash: hashSoFar,
    expires_at: expiresAt,
    lapses_at: Math.max(expiresAt, isLast ? now + COMPLETE_WITHIN_MS : 0),
    sender: isLast ? null : session.sender,
  });
}

/** Gives up the parts, so that a resumable upload starts again. */
export async function dropParts(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  if (session.resumable_offset === 0) return;
  const parts = await tx.query
    .deleteFrom('upload_parts')
    .where('upload_id', '=', session.id)
    .returning('blob_key')
    .execute();
  await removeBlobsLater(
    services,
    tx,
    parts.map((part) => part.blob_key),
  );
  await updateSession(tx, session, { resumable_offset: 0, resumable_hash: null });
}

/** Processing has made one blob to stand for the session's bytes. */
export async function replaceBytes(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  bytes: StoredBytes,
): Promise<SessionRow> {
  checkAllows('process', session, services.clock.now());
  await removeBytes(services, tx, session);
  return updateSession(tx, session, bytes);
}

async function removeBytes(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  await removeBlobsLater(services, tx, [session.blob_key]);
  await dropParts(services, tx, session);
}

export function processingSince(now: number): Partial<SessionRow> {
  return { status: 'PROCESSING', lapses_at: null, queued_at: now };
}

/** A session names bytes only once they are durable and of the declared size, so its row is the proof. */
export async function complete(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  const now = await timeToExtend(services, tx, session);
  checkAllows('complete', session, now);
  await updateSession(tx, session, processingSince(now));
  await enqueueProcessing(services, tx, session);
}

export type FetchedFile = StoredBytes & Pick<SessionRow, 'original_name' | 'expected_mime' | 'size_bytes'>;

/** A worker has stored the file at the session's URL, which is forgotten. */
export async function attachFetched(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  file: FetchedFile,
): Promise<void> {
  const now = services.clock.now();
  checkAllows('process', session, now);
  const fetched = await updateSession(tx, session, { ...file, sealed_source: null, queued_at: now });
  await enqueueProcessing(services, tx, fetched);
}

export async function retryScan(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  const now = services.clock.now();
  checkAllows('retryScan', session, now);
  const unfailed = { failure_kind: null, failure_reason: null, bytes_kept_until: null, ended_at: null };
  await updateSession(tx, session, { ...processingSince(now), ...unfailed, scan_errors: 0 });
  await enqueueProcessing(services, tx, session);
}

/** The file takes over the bytes, the name and the metadata, so that deleting it leaves none of them behind. */
export async function succeed({ clock }: Services, tx: Transaction, session: SessionRow): Promise<void> {
  const ended = { status: 'COMPLETED', queued_at: null, ended_at: clock.now() } as const;
  await updateSession(tx, session, { blob_key: null, ...ended, ...NAMELESS });
}

export async function fail(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  { kind, sentence }: Failure,
): Promise<SessionRow> {
  // A sentence may quote a name from inside an archive, which can hold anything.
  const text = sentence.replace(/\p{Cc}/gu, ' ').slice(0, 1000);
  const failureReason = `${kind}: ${text.toWellFormed()}`;
  const failed = await end(services, tx, session, {
    status: 'FAILED',
    failure_kind: kind,
    failure_reason: failureReason,
    bytes_kept_until: kind === 'scan_failed' ? services.clock.now() + UNSCANNED_BYTES_KEPT_MS : null,
  });
  const { id: uploadId, file_id: fileId, project_id: projectId, original_name: originalName } = session;
  const metadata = session.metadata === null ? undefined : fromJson(session.metadata);
  await services.outbox.append(tx, {
    type: 'upload.failed',
    data: { uploadId, fileId, projectId, originalName, failureReason, metadata },
    workspaceId: session.workspace_id,
    projectId,
    source: session.uploaded_via,
  });
  return failed;
}

/** Resolves to the session as it then stands. One that has not lapsed is left as it is. */
export async function expire(services: Services, tx: Transaction, session: SessionRow): Promise<SessionRow> {
  if (!allows('expire', session, services.clock.now())) return session;
  const sentence =
    storedBytes(session) === session.size_bytes
      ? 'The file arrived, but the upload was not completed within an hour.'
      : 'The file did not arrive before the upload URL expired.';
  return fail(services, tx, session, { kind: 'expired', sentence });
}

/** Ends an open session's URL. A file that has all arrived is kept for its completion, unless it is being replaced. */
export async function revokeUrl(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  const now = services.clock.now();
  if (!allows('receive', session, now)) return;
  if (stateOf(session, now) === 'received' && session.leases === 0)
    await updateSession(tx, session, { expires_at: Math.min(session.created_at, now) });
  else
    await fail(services, tx, session, {
      kind: 'expired',
      sentence: "The project's upload URLs were revoked.",
    });
}

export async function cancel(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  checkAllows('cancel', session, services.clock.now());
  await erase(services, tx, session);
}

/** Cancels a session in any state but `completed`, and forgets its name: for when what it belongs to is erased. */
export async function erase(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  if (!allows('erase', session, services.clock.now())) return;
  const unfailed = { failure_kind: null, failure_reason: null, bytes_kept_until: null };
  await end(services, tx, session, { status: 'CANCELLED', ...unfailed, ...NAMELESS });
}

/** Takes a failure off the dashboard's list. It stays FAILED for whoever polls it, without its name or bytes. */
export async function dismiss(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  checkAllows('dismiss', session, services.clock.now());
  await giveUpKeptBytes(services, tx, session, { dismissed: 1, ...NAMELESS });
  // Without its metadata, no erasure could find it again.
  await eraseFromWebhookLog(services, tx, [session.file_id]);
}

/** Takes failures off the list and changes nothing else, so it needs no lock. */
export async function markArrivedLater(tx: Transaction, ids: string[]): Promise<void> {
  await tx.query
    .updateTable('upload_sessions')
    .set({ dismissed: 1 })
    .where('id', 'in', ids)
    .where('status', '=', 'FAILED')
    .execute();
}

export async function giveUpKeptBytes(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  change: Partial<SessionRow> = {},
): Promise<void> {
  await removeBytes(services, tx, session);
  await updateSession(tx, session, { blob_key: null, bytes_kept_until: null, ...change });
}

/** Frees the session's quota, and its bytes unless the change says how long to keep them. */
async function end(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  change: Partial<SessionRow>,
): Promise<SessionRow> {
  const keepsBytes = Boolean(change.bytes_kept_until);
  if (!keepsBytes) await removeBytes(services, tx, session);
  return updateSession(tx, session, {
    blob_key: keepsBytes ? session.blob_key : null,
    lapses_at: null,
    queued_at: null,
    sender: null,
    sealed_source: null,
    ended_at: services.clock.now(),
    ...change,
  });
}
