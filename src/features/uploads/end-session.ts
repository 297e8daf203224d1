import type { FailureKind } from '../../contract/schemas/uploads.ts';
import { removeBlobsLater } from '../../platform/blobs/blob-removal.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { dropParts } from './resumable/parts.ts';
import { lockSession, requireSession, updateSession } from './session-queries.ts';
import { hasLapsed, isOpen, UNSCANNED_BYTES_KEPT_MS, wrongStatus } from './session-rules.ts';

/** Frees a locked session's reservation, and its bytes unless the change says how long to keep them. */
async function endWithoutFile(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  change: Partial<SessionRow>,
): Promise<SessionRow> {
  const keepsBytes = Boolean(change.bytes_kept_until);
  if (!keepsBytes) await removeBlobsLater(services, tx, [session.blob_key]);
  await dropParts(services, tx, session);
  return updateSession(tx, session, {
    blob_key: keepsBytes ? session.blob_key : null,
    lapses_at: null,
    queued_at: null,
    bytes_kept_until: null,
    ended_at: services.clock.now(),
    ...change,
  });
}

export async function failSession(
  services: Services,
  tx: Transaction,
  session: SessionRow,
  { kind, sentence }: { kind: FailureKind; sentence: string },
): Promise<SessionRow> {
  // A sentence may quote a name from inside an archive, which can hold anything.
  const failureReason = `${kind}: ${sentence
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, 1000)
    .toWellFormed()}`;
  const failed = await endWithoutFile(services, tx, session, {
    status: 'FAILED',
    failure_reason: failureReason,
    bytes_kept_until: kind === 'scan_failed' ? services.clock.now() + UNSCANNED_BYTES_KEPT_MS : null,
  });
  const { id: uploadId, file_id: fileId, project_id: projectId, original_name: originalName } = session;
  await services.outbox.append(tx, {
    type: 'upload.failed',
    data: { uploadId, fileId, projectId, originalName, failureReason },
    workspaceId: session.workspace_id,
    projectId,
    source: session.uploaded_via,
  });
  return failed;
}

/**
 * Cancels a locked session in any status but COMPLETED, and forgets its name. For when what it belongs to is
 * erased; a caller's own cancel is `cancelSession`.
 */
export async function discardSession(
  services: Services,
  tx: Transaction,
  session: SessionRow,
): Promise<void> {
  if (session.status === 'COMPLETED') return;
  await endWithoutFile(services, tx, session, {
    status: 'CANCELLED',
    failure_reason: null,
    original_name: '',
    metadata: null,
  });
}

export function cancelSession(services: Services, scope: Scope, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const session = requireSession(await lockSession(tx, id), scope);
    if (hasLapsed(session, services.clock.now())) throw wrongStatus('FAILED', 'be cancelled');
    if (!isOpen(session)) throw wrongStatus(session.status, 'be cancelled');
    await discardSession(services, tx, session);
  });
}

/** The session as it stands, made FAILED first if it has lapsed. */
export async function expireIfLapsed(
  services: Services,
  tx: Transaction,
  id: string,
): Promise<SessionRow | undefined> {
  const session = await lockSession(tx, id);
  if (session === undefined || !hasLapsed(session, services.clock.now())) return session;
  const sentence =
    session.blob_key === null
      ? 'The file did not arrive before the upload URL expired.'
      : 'The file arrived, but the upload was not completed within an hour.';
  return failSession(services, tx, session, { kind: 'expired', sentence });
}
