/**
 * First an erasure removes its items, in batches. It is done once their bytes have left the store and their names
 * the webhook log. All progress is kept in the rows, so the work may stop anywhere or run twice.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { SelectQueryBuilder } from 'kysely';
import { hasOwedRemovals } from '../../platform/blobs/blob-removal.ts';
import { MINUTE } from '../../platform/clock.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { ErasureItemRow, ErasureRow } from '../../platform/database/tables/erasures.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { Job } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { inPacedBatches, lockFiles, lockFolders, removeEmptyFolders, removeFiles } from '../files/index.ts';
import { eraseFromReviews } from '../intakes/index.ts';
import { eraseSession, foldersAwaitingUploads } from '../uploads/index.ts';
import { eraseFromWebhookLogNow } from '../webhooks/index.ts';
import { findErasure } from './erasure-queries.ts';

export const ERASE: Job<{ erasureId: string }> = { name: 'erase', concurrency: 2 };

/** Bytes and webhooks usually take a moment, which the job waits for. Anything longer is left to the schedule. */
const PAUSES_MS = [50, 200, 500, 1000];
/** Allows for the clocks of other processes. */
const CLOCK_MARGIN_MS = MINUTE;

function itemsOf(
  db: Executor,
  erasureId: string,
  after: string,
): SelectQueryBuilder<Tables, 'erasure_items', ErasureItemRow> {
  return db.query
    .selectFrom('erasure_items')
    .selectAll()
    .where('erasure_id', '=', erasureId)
    .where('item_id', '>', after)
    .orderBy('item_id');
}

async function save(db: Executor, id: string, change: Partial<ErasureRow>): Promise<void> {
  await db.query.updateTable('erasures').set(change).where('id', '=', id).execute();
}

/** One batch. Says whether there may be more. */
async function removeSome(services: Services, tx: Transaction, id: string, size: number): Promise<boolean> {
  await tx.lock(`erasure:${id}`);
  const erasure = await findErasure(tx, id);
  if (erasure === undefined || erasure.removed_at !== null) return false;
  const { workspace_id: workspaceId, project_id: projectId } = erasure;
  const items = await itemsOf(tx, id, erasure.removed_up_to).limit(size).execute();
  const idsOf = (kind: ErasureItemRow['kind']): string[] =>
    items.filter((item) => item.kind === kind).map((item) => item.item_id);

  // Sessions, folders, files: the order in which an upload that completes takes its locks.
  for (const { upload_id } of items) if (upload_id) await eraseSession(services, tx, upload_id);
  await lockFolders(tx, projectId);
  const files = await lockFiles(tx, idsOf('file'));
  await removeFiles(services, tx, files);
  const folderIds = new Set([...idsOf('folder'), ...files.flatMap((file) => file.folder_id ?? [])]);
  // Another upload that is on its way into a folder would be lost with it.
  await removeEmptyFolders(
    tx,
    projectId,
    folderIds,
    await foldersAwaitingUploads(tx, { workspaceId, projectId }),
  );

  const last = items[size - 1];
  await save(tx, id, last ? { removed_up_to: last.item_id } : { removed_at: services.clock.now() });
  return last !== undefined;
}

/** Takes the items' names out of the webhook log and reviews, and forgets each item that has left no trace. */
async function eraseTraces(services: Services, id: string): Promise<void> {
  let after = '';
  await inPacedBatches(services.db, async (tx, size) => {
    await tx.lock(`erasure:${id}`);
    const ids = (await itemsOf(tx, id, after).limit(size).execute()).map((item) => item.item_id);
    await eraseFromReviews(tx, ids);
    const waiting = await eraseFromWebhookLogNow(services, tx, ids);
    const gone = ids.filter((itemId) => !waiting.has(itemId));
    if (gone.length > 0)
      await tx.query
        .deleteFrom('erasure_items')
        .where('erasure_id', '=', id)
        .where('item_id', 'in', gone)
        .execute();
    tx.afterCommit(() => {
      after = ids.at(-1) ?? after;
    });
    return ids.length === size;
  });
}

/** Says whether it is done. */
async function tryToFinish(services: Services, id: string): Promise<boolean> {
  const { db, clock } = services;
  const erasure = await findErasure(db, id);
  if (erasure === undefined || erasure.done_at !== null) return true;
  if (erasure.removed_at === null) return false;
  await eraseTraces(services, id);
  if (await itemsOf(db, id, '').limit(1).executeTakeFirst()) return false;
  if (await hasOwedRemovals(db, erasure.created_at - CLOCK_MARGIN_MS, erasure.removed_at + CLOCK_MARGIN_MS))
    return false;
  await db.transaction((tx) => save(tx, id, { done_at: clock.now() }));
  return true;
}

export async function runErasure(services: Services, id: string): Promise<void> {
  await inPacedBatches(services.db, (tx, size) => removeSome(services, tx, id, size));
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    if (await tryToFinish(services, id)) return;
  }
}

function runningErasures(db: Executor): Promise<ErasureRow[]> {
  return db.query.selectFrom('erasures').selectAll().where('done_at', 'is', null).execute();
}

export async function finishErasures(services: Services): Promise<void> {
  for (const { id } of await runningErasures(services.db)) await tryToFinish(services, id);
}

export async function resumeErasures({ db, queue }: Services): Promise<void> {
  for (const { id, workspace_id: group } of await runningErasures(db))
    await db.transaction((tx) => queue.enqueue(tx, ERASE, { erasureId: id }, { group }));
}
