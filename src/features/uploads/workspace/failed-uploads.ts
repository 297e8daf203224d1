import type { SelectQueryBuilder } from 'kysely';
import type { FailedUpload, FailedUploadQuery } from '../../../contract/dashboard/files.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { isoTime } from '../../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { retryScan } from '../process/retry-scan.ts';
import { lockSession, requireSession } from '../session-queries.ts';
import { wrongStatus } from '../session-rules.ts';
import { memberUploader } from './member-uploads.ts';

/** Newest first. A dismissed one has lost its name. */
function failedIn(
  db: Executor,
  projectId: string,
): SelectQueryBuilder<Tables, 'upload_sessions', SessionRow> {
  return db.query
    .selectFrom('upload_sessions')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('failure_reason', 'is not', null)
    .where('original_name', '!=', '')
    .orderBy('id', 'desc');
}

function toFailedUpload(session: SessionRow): FailedUpload {
  return {
    uploadId: session.id,
    projectId: session.project_id,
    originalName: session.original_name,
    sizeBytes: session.size_bytes,
    uploadedVia: session.uploaded_via,
    failureReason: session.failure_reason ?? '',
    failedAt: isoTime(session.ended_at ?? session.created_at),
    retryableUntil: isoTime(session.bytes_kept_until),
  };
}

export async function listFailedUploads(
  db: Executor,
  scope: Scope,
  { projectId, limit, cursor }: FailedUploadQuery,
): Promise<Page<FailedUpload>> {
  await getProject(db, scope, projectId);
  const [before] = readCursor<[string]>(cursor, 'string') ?? [];
  const failed = failedIn(db, projectId).limit(limit + 1);
  const rows = await (before ? failed.where('id', '<', before) : failed).execute();
  return toPage(rows, limit, (row) => [row.id], toFailedUpload);
}

/** The sessions stay FAILED for whoever polls them, and lose their names and any bytes kept for a retry. */
async function forget(services: Services, tx: Transaction, locked: SessionRow[]): Promise<void> {
  if (locked.length === 0) return;
  await removeBlobsLater(
    services,
    tx,
    locked.map((session) => session.blob_key),
  );
  await tx.query
    .updateTable('upload_sessions')
    .set({ original_name: '', metadata: null, blob_key: null, bytes_kept_until: null })
    .where(
      'id',
      'in',
      locked.map((session) => session.id),
    )
    .execute();
}

export function dismissFailedUpload(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const session = requireSession(await lockSession(tx, id), actor);
    if (session.status !== 'FAILED') throw wrongStatus(session.status, 'be dismissed');
    await forget(services, tx, [session]);
    await recordAudit(services, tx, actor, {
      action: 'upload.dismissed',
      targetId: id,
      summary: 'Dismissed a failed upload',
    });
  });
}

export async function dismissFailedUploads(
  services: Services,
  actor: Actor,
  projectId: string,
): Promise<void> {
  const { db } = services;
  const summary = `Dismissed the failed uploads of the project "${(await getProject(db, actor, projectId)).name}"`;
  await recordAudit(services, db, actor, { action: 'upload.dismissed', targetId: projectId, summary });
  let before: string | undefined;
  await inBatches(db, async (tx) => {
    const failed = failedIn(tx, projectId)
      .limit(BATCH_SIZE)
      .$if(tx.kind === 'postgres', (query) => query.forUpdate());
    const sessions = await (before ? failed.where('id', '<', before) : failed).execute();
    await forget(services, tx, sessions);
    tx.afterCommit(() => {
      before = sessions.at(-1)?.id;
    });
    return sessions.length;
  });
}

export function retryFailedUpload(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    await retryScan(services, tx, await memberUploader(tx, actor), id);
    await recordAudit(services, tx, actor, {
      action: 'upload.retried',
      targetId: id,
      summary: 'Sent a failed upload to be scanned again',
    });
  });
}
