import { setTimeout as sleep } from 'node:timers/promises';
import { type BlobInfo, isBlobKey } from '../../platform/blobs/blob-store.ts';
import { HOUR } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readSqlite } from '../../platform/database/sqlite/index.ts';
import { OperatorError } from '../../platform/failures.ts';
import type { Basics } from '../adapters.ts';
import { Closers } from '../closers.ts';
import { checkHasData } from '../data-directory.ts';
import {
  type BlobFaults,
  readChecked,
  referredKeys,
  referringTables,
  unreferencedBlobs,
  visitBlobs,
} from './blob-references.ts';
import { CACHE_TABLES, scratchSnapshotPath, takeSnapshot } from './snapshots.ts';
import { openStorage, type Progress } from './storage.ts';

/** A blob is stored a moment before its row commits, and removed a moment after. */
const SETTLE_MS = 2000;
/** Younger blobs are never pruned: they may belong to a request that is still running. */
const PRUNE_AFTER_MS = HOUR;

export interface VerifyReport extends BlobFaults {
  blobs: number;
  bytes: number;
  unreferenced: BlobInfo[];
  /** How many of the unreferenced ones were removed. */
  pruned: number;
}

async function isOwedForRemoval(db: Executor, key: string): Promise<boolean> {
  return (
    (await db.query.selectFrom('blob_removals').select('key').where('key', '=', key).executeTakeFirst()) !==
    undefined
  );
}

/** Works from a snapshot, and checks each finding against the live database, so that servers may keep running. */
export function verify(
  basics: Basics,
  options: { prune: boolean; progress: Progress },
): Promise<VerifyReport> {
  const { settings, clock } = basics;
  const { progress } = options;
  checkHasData(settings);
  return Closers.during(async (closers) => {
    const storage = await openStorage(basics, closers);
    const { db, blobs } = storage;
    if (storage.migrations.length === 0)
      throw new OperatorError('The database is empty. Check STOWAGE_DATABASE_URL.');
    const path = scratchSnapshotPath(settings, closers);
    await takeSnapshot(storage, path, progress);
    const snapshot = readSqlite(path);
    closers.add(() => snapshot.close());

    const found = await visitBlobs(snapshot, { step: 'Checking blobs', progress }, async (blob) => {
      for await (const _ of readChecked(blobs, blob));
    });
    const strays: BlobInfo[] = [];
    for await (const blob of unreferencedBlobs(snapshot, blobs)) strays.push(blob);
    if (strays.length > 0) await sleep(SETTLE_MS);

    const suspects = [...found.missing, ...strays].map(({ key }) => key);
    const referred = await referredKeys(db, await referringTables(snapshot), suspects);
    const unreferenced: BlobInfo[] = [];
    for (const blob of strays.filter(({ key }) => !referred.has(key))) {
      if (!(await isOwedForRemoval(db, blob.key)) && (await blobs.stat(blob.key))) unreferenced.push(blob);
    }
    const prunable = options.prune
      ? unreferenced.filter(
          ({ key, modifiedAt }) => isBlobKey(key) && modifiedAt < clock.now() - PRUNE_AFTER_MS,
        )
      : [];
    for (const [done, { key }] of prunable.entries()) {
      await blobs.delete(key);
      progress('Pruning blobs', done + 1, prunable.length);
    }
    return {
      ...found,
      missing: found.missing.filter(({ key, table }) => referred.has(key) && !CACHE_TABLES.includes(table)),
      unreferenced,
      pruned: prunable.length,
    };
  });
}
