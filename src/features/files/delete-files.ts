import { notFound } from '../../contract/errors.ts';
import { removeBlobsLater } from '../../platform/blob-store/blob-removal.ts';
import { BATCH_SIZE, inBatches } from '../../platform/database/batches.ts';
import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { countRemoval } from '../usage/index.ts';
import { getFile, type StoredFile, storedFiles } from './file-queries.ts';
import { eventOrigin, pathOf } from './file-shapes.ts';

const markDeleted = prepared((db, { id, now }: { id: string; now: number }) =>
  db.query
    .updateTable('files')
    .set({ deleted_at: now, blob_key: null, name: '', search_name: '', original_name: '', metadata: null })
    .where('id', '=', id)
    .where('deleted_at', 'is', null)
    .returning('id'),
);

/**
 * The one way in which files are removed: their URLs end, their names go, storage is refunded, `file.deleted` is
 * recorded and the bytes are owed for removal. Returns how many were not gone already.
 */
export async function removeFiles(services: Services, tx: Transaction, files: StoredFile[]): Promise<number> {
  const now = services.clock.now();
  const removed: StoredFile[] = [];
  for (const file of files) {
    if ((await markDeleted(tx, { id: file.id, now })).length === 0) continue;
    removed.push(file);
    const data = { fileId: file.id, projectId: file.project_id, path: pathOf(file), name: file.name };
    await services.outbox.append(tx, { type: 'file.deleted', data, ...eventOrigin(file) });
  }
  await removeBlobsLater(
    services,
    tx,
    removed.map((file) => file.blob_key),
  );
  for (const file of removed) await countRemoval(tx, file);
  return removed.length;
}

export function deleteFile(services: Services, scope: Scope, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    if ((await removeFiles(services, tx, [await getFile(tx, scope, id)])) === 0) throw notFound('file');
  });
}

export async function purgeProjectFiles(services: Services, projectId: string): Promise<void> {
  await inBatches(services.db, async (tx) => {
    const files = await storedFiles(tx).where('project_id', '=', projectId).limit(BATCH_SIZE).execute();
    await removeFiles(services, tx, files);
    return files.length;
  });
  await inBatches(services.db, async (tx) => {
    const folders = tx.query
      .selectFrom('folders')
      .select('id')
      .where('project_id', '=', projectId)
      .limit(BATCH_SIZE);
    return Number(
      (await tx.query.deleteFrom('folders').where('id', 'in', folders).executeTakeFirst()).numDeletedRows,
    );
  });
}
