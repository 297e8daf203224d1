/**
 * A quarantined file keeps its row, its bytes and its place, and `storedFiles` passes over it. So nothing serves
 * or lists it, while all that deletes files still reaches it.
 */
import { sql } from 'kysely';
import type { QuarantinedFile } from '../../../contract/dashboard/files.ts';
import { notFound } from '../../../contract/errors.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import { type Actor, inScope, type Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { dropDerivatives } from '../../media/index.ts';
import { getProject } from '../../projects/index.ts';
import { announceChange } from '../library/announce-change.ts';
import { auditFiles } from '../library/audit-files.ts';
import { removeFiles } from '../library/delete-files.ts';
import { keptFiles, lockFiles, type StoredFile } from '../library/file-queries.ts';
import { eventOrigin, pathOf } from '../library/file-shapes.ts';

/** Says whether it did: not if the file is gone or held already, or was released in spite of this very finding. */
export function quarantineFile(
  services: Services,
  actor: Actor,
  id: string,
  reason: string,
): Promise<boolean> {
  return services.db.transaction(async (tx) => {
    const [file] = await lockFiles(tx, [id]);
    if (file === undefined || file.quarantined_at !== null || file.finding === reason) return false;
    await tx.query
      .updateTable('files')
      .set({ quarantined_at: services.clock.now(), finding: reason })
      .where('id', '=', id)
      .execute();
    await removeBlobsLater(services, tx, await dropDerivatives(tx, [file]));
    const data = {
      fileId: id,
      projectId: file.project_id,
      path: pathOf(file),
      name: file.name,
      reason,
      metadata: file.metadata ? fromJson(file.metadata) : undefined,
    };
    await services.outbox.append(tx, { type: 'file.quarantined', data, ...eventOrigin(file) });
    await auditFiles(services, tx, actor, [file], { action: 'file.quarantined', verb: 'Quarantined' });
    return true;
  });
}

async function lockQuarantined(tx: Transaction, scope: Scope, id: string): Promise<StoredFile> {
  const [file] = await lockFiles(tx, [id]);
  if (file === undefined || file.quarantined_at === null || !inScope(scope, file))
    throw notFound('file', 'It is not in quarantine: somebody may have released or deleted it.');
  await getProject(tx, scope, file.project_id);
  return file;
}

/** The finding stays on the row, so that the next rescan does not undo the decision. */
export function releaseFile(services: Services, actor: Actor, id: string): Promise<StoredFile> {
  return services.db.transaction(async (tx) => {
    const file = await lockQuarantined(tx, actor, id);
    await tx.query.updateTable('files').set({ quarantined_at: null }).where('id', '=', id).execute();
    await auditFiles(services, tx, actor, [file], {
      action: 'file.released',
      verb: 'Released',
      outcome: 'from quarantine',
    });
    return announceChange(services, tx, { ...file, quarantined_at: null });
  });
}

export function deleteQuarantined(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const files = [await lockQuarantined(tx, actor, id)];
    await auditFiles(services, tx, actor, files, {
      action: 'file.deleted',
      verb: 'Deleted',
      outcome: 'from quarantine',
    });
    await removeFiles(services, tx, files);
  });
}

/** The latest first. */
export async function listQuarantined(
  db: Executor,
  scope: Scope,
  { projectId, limit, cursor }: PageQuery & { projectId: string },
): Promise<Page<QuarantinedFile>> {
  await getProject(db, scope, projectId);
  const after = readCursor<[number, string]>(cursor, 'number', 'string');
  let files = keptFiles(db).where('project_id', '=', projectId).where('quarantined_at', 'is not', null);
  if (after) files = files.where(sql<boolean>`(quarantined_at, id) < (${after[0]}, ${after[1]})`);
  return toPage(
    await files
      .orderBy('quarantined_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute(),
    limit,
    (file) => [file.quarantined_at ?? 0, file.id],
    (file) => ({
      fileId: file.id,
      projectId,
      path: pathOf(file),
      name: file.name,
      sizeBytes: file.size_bytes,
      sha256: file.sha256,
      isPublic: file.is_public === 1,
      uploadedVia: file.uploaded_via,
      reason: file.finding ?? '',
      createdAt: isoTime(file.created_at),
      quarantinedAt: isoTime(file.quarantined_at ?? 0),
    }),
  );
}
