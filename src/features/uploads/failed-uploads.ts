/** The dashboard's list of failed uploads, and what a member may do about them. */
import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { FailedUpload, FailedUploadQuery } from '../../contract/dashboard/files.ts';
import type { Page } from '../../contract/schemas/common.ts';
import { isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import type { Actor, Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { type FileLookUp, fileLookUp } from '../files/index.ts';
import { getProject } from '../projects/index.ts';
import { getWorkspace } from '../workspaces/index.ts';
import { overQuota, type Uploader } from './sessions/admission.ts';
import { foundIn, lockSession } from './sessions/queries.ts';
import { checkAllows } from './sessions/states.ts';
import { forEachSession } from './sessions/sweeps.ts';
import { dismiss, markArrivedLater, retryScan } from './sessions/transitions.ts';

export async function memberUploader(db: Executor, { workspaceId, projectIds }: Scope): Promise<Uploader> {
  return { workspaceId, projectIds, via: 'dashboard', limits: (await getWorkspace(db, workspaceId)).limits };
}

function isListed(
  where: ExpressionBuilder<Tables, 'upload_sessions'>,
  projectId: string,
): Expression<SqlBool> {
  return where('project_id', '=', projectId).and('failure_reason', 'is not', null).and('dismissed', '=', 0);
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

/** A refusal of the content stays listed, whatever came later. */
async function arrivedLater(lookUp: FileLookUp, session: SessionRow): Promise<boolean> {
  if (session.failure_kind === 'malware' || session.failure_kind === 'content_mismatch') return false;
  const { folder_id: folderId, original_name: path, size_bytes: size, sha256 } = session;
  const { files } = await lookUp(
    folderId,
    folderId ? path.slice(path.lastIndexOf('/') + 1) : path,
    size,
    session.created_at,
  );
  return files.some((file) => sha256 === null || file.sha256 === sha256);
}

/** Newest first. Those that arrived on a later try are marked as they are met, which costs uploads nothing. */
export async function listFailedUploads(
  services: Services,
  scope: Scope,
  query: FailedUploadQuery,
): Promise<Page<FailedUpload>> {
  const { db } = services;
  const { projectId, limit, cursor } = query;
  await getProject(db, scope, projectId);
  const [before] = readCursor<[string]>(cursor, 'string') ?? [];
  const failed = db.query
    .selectFrom('upload_sessions')
    .selectAll()
    .where((where) => isListed(where, projectId))
    .orderBy('id', 'desc')
    .limit(limit + 1);
  const lookUp = fileLookUp(db, projectId);
  for (;;) {
    const rows = await (before ? failed.where('id', '<', before) : failed).execute();
    const arrived: string[] = [];
    for (const row of rows) if (await arrivedLater(lookUp, row)) arrived.push(row.id);
    if (arrived.length === 0) return toPage(rows, limit, (row) => [row.id], toFailedUpload);
    await db.transaction((tx) => markArrivedLater(tx, arrived));
  }
}

export function dismissFailedUpload(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    await dismiss(services, tx, foundIn(actor, await lockSession(tx, id)));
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
  await forEachSession(services, (where) => isListed(where, projectId), dismiss);
}

/** It needs quota, and is no new attempt. */
export function retryFailedUpload(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const session = foundIn(actor, await lockSession(tx, id));
    checkAllows('retryScan', session, now);
    const uploader = await memberUploader(tx, actor);
    const limits = { ...uploader.limits, monthlyAttempts: null, pendingSessions: null };
    const refusal = await overQuota(
      tx,
      { ...uploader, limits },
      { projectId: session.project_id, size: session.size_bytes },
      now,
    );
    if (refusal) throw refusal;
    await retryScan(services, tx, session);
    const summary = 'Sent a failed upload to be scanned again';
    await recordAudit(services, tx, actor, { action: 'upload.retried', targetId: id, summary });
  });
}
