/** Keeps the cache of pictures under its cap. The workspace that holds most gives up what it has used least lately. */
import { removeBlobsLater } from '../../platform/blobs/blob-removal.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Job } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';

export const EVICT_DERIVATIVES: Job<Record<string, never>> = { name: 'evict-derivatives', concurrency: 1 };
/** Adding up the cache reads all its rows, so a process asks for that once it has added this share of the cap. */
const GROWTH_BETWEEN_CHECKS = 0.02;
/** Eviction leaves this much, so that it is not needed again at once. */
const FILLED_AFTER_EVICTION = 0.9;

let grown = 0;

export async function noteGrowth(
  { settings, queue }: Services,
  tx: Transaction,
  bytes: number,
): Promise<void> {
  grown += bytes;
  if (grown < settings.imageCacheBytes * GROWTH_BETWEEN_CHECKS) return;
  grown = 0;
  await queue.enqueue(tx, EVICT_DERIVATIVES, {});
}

export async function evictDerivatives(services: Services): Promise<void> {
  const { db, settings } = services;
  const holders = await db.query
    .selectFrom('derivatives')
    .select(['workspace_id', ({ fn }) => fn.sum<number>('size_bytes').as('bytes')])
    .groupBy('workspace_id')
    .execute();
  const total = holders.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= settings.imageCacheBytes) return;
  const share = equalShare(
    holders.map(({ bytes }) => bytes),
    settings.imageCacheBytes * FILLED_AFTER_EVICTION,
  );
  for (const { workspace_id, bytes } of holders) {
    for (let excess = bytes - share; excess > 0; ) {
      const wanted = excess;
      excess -= (await db.transaction((tx) => evictOldest(services, tx, workspace_id, wanted))) || excess;
    }
  }
}

/** The most that each may keep, if those who hold less keep all of theirs and the rest share what is left. */
export function equalShare(held: number[], room: number): number {
  let left = room;
  for (const [done, bytes] of held.toSorted((a, b) => a - b).entries()) {
    const share = left / (held.length - done);
    if (bytes > share) return share;
    left -= bytes;
  }
  return room;
}

/** One batch. Resolves to the bytes that it freed. */
async function evictOldest(
  services: Services,
  tx: Transaction,
  workspaceId: string,
  wanted: number,
): Promise<number> {
  const oldest = await tx.query
    .selectFrom('derivatives')
    .select(['file_id', 'blob_key', 'size_bytes'])
    .where('workspace_id', '=', workspaceId)
    .where('size_bytes', '>', 0)
    .orderBy('used_at')
    .limit(BATCH_SIZE)
    .execute();
  let freed = 0;
  const chosen = oldest.filter(({ size_bytes }) => {
    if (freed >= wanted) return false;
    freed += size_bytes;
    return true;
  });
  if (chosen.length === 0) return 0;
  const keys = chosen.map((row) => row.blob_key);
  await tx.query
    .deleteFrom('derivatives')
    .where(
      'file_id',
      'in',
      chosen.map((row) => row.file_id),
    )
    .where('blob_key', 'in', keys)
    .execute();
  await removeBlobsLater(services, tx, keys);
  return freed;
}
