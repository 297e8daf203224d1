import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import {
  BlobDamagedError,
  type BlobInfo,
  BlobMissingError,
  type BlobStore,
  isLostBlob,
  putBlob,
} from '../../platform/blobs/blob-store.ts';
import type { Executor } from '../../platform/database/database.ts';
import { CACHE_TABLES, dataTables, snapshotRows } from './snapshots.ts';
import type { Progress } from './storage.ts';

const BLOBS_AT_ONCE = 8;
const KEYS_IN_A_QUERY = 20_000;

export interface BlobReference {
  key: string;
  size: number;
  sha256: string | null;
  /** The row that refers to it. */
  table: string;
  id: string | undefined;
}

export interface BlobFaults {
  missing: BlobReference[];
  damaged: BlobReference[];
}

type ReferringRow = { id?: string; blob_key: string | null; size_bytes: number; sha256: string | null };

export function referringTables(snapshot: Executor): Promise<string[]> {
  return dataTables(snapshot, 'blob_key');
}

async function* references(snapshot: Executor, tables: string[]): AsyncGenerator<BlobReference> {
  for (const table of tables) {
    for await (const rows of snapshotRows<ReferringRow>(snapshot, table)) {
      for (const { id, blob_key: key, size_bytes: size, sha256 } of rows) {
        if (key !== null) yield { key, size, sha256, table, id };
      }
    }
  }
}

async function countReferences(snapshot: Executor, tables: string[]): Promise<number> {
  let total = 0;
  for (const table of tables) {
    const { rows } = await sql<{
      blobs: number;
    }>`select count(blob_key) as blobs from ${sql.table(table)}`.execute(snapshot.query);
    total += rows[0]?.blobs ?? 0;
  }
  return total;
}

/** A blob's bytes. It throws at their end if they are not what the row says, so a copy of them is never kept. */
export async function* readChecked(
  store: BlobStore,
  { key, size, sha256 }: BlobReference,
): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  let read = 0;
  for await (const chunk of await store.get(key)) {
    hash.update(chunk);
    read += chunk.length;
    yield chunk;
  }
  if (read !== size || (sha256 !== null && hash.digest('hex') !== sha256)) throw new BlobDamagedError(key);
}

/** A few at once. The first error ends it, once the others under way have settled. */
export async function forEachBlob<Blob>(
  blobs: AsyncGenerator<Blob>,
  visit: (blob: Blob) => Promise<void>,
): Promise<void> {
  const lanes = Array.from({ length: BLOBS_AT_ONCE }, async () => {
    for await (const blob of blobs) await visit(blob);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}

/** Runs `visit` on every blob that the snapshot refers to. A faulty blob is noted; an outage ends it. */
export async function visitBlobs(
  snapshot: Executor,
  { step, progress, except = [] }: { step: string; progress: Progress; except?: string[] },
  visit: (blob: BlobReference) => Promise<void>,
): Promise<BlobFaults & { blobs: number; bytes: number }> {
  const tables = (await referringTables(snapshot)).filter((table) => !except.includes(table));
  const total = await countReferences(snapshot, tables);
  const result = { blobs: 0, bytes: 0, missing: [] as BlobReference[], damaged: [] as BlobReference[] };
  await forEachBlob(references(snapshot, tables), async (blob) => {
    await visit(blob).catch((error: unknown) => {
      if (error instanceof BlobMissingError) result.missing.push(blob);
      else if (error instanceof BlobDamagedError) result.damaged.push(blob);
      else throw error;
    });
    result.bytes += blob.size;
    progress(step, ++result.blobs, total);
  });
  return result;
}

/** It reads a byte, since a copy of the right size may be encrypted under a key that this database never had. */
async function holds(store: BlobStore, blob: BlobReference): Promise<boolean> {
  if ((await store.stat(blob.key))?.size !== blob.size) return false;
  try {
    await store.send(blob, { start: 0, end: 0 }, async () => false);
    return true;
  } catch (error) {
    if (isLostBlob(error)) return false;
    throw error;
  }
}

/** Copies the snapshot's blobs that `to` lacks. */
export async function copyBlobs(
  snapshot: Executor,
  { from, to, progress }: { from: BlobStore; to: BlobStore; progress: Progress },
): Promise<BlobFaults & { blobs: number; bytes: number; copied: number }> {
  let copied = 0;
  const result = await visitBlobs(
    snapshot,
    { step: 'Copying blobs', progress, except: CACHE_TABLES },
    async (blob) => {
      if (await holds(to, blob)) return;
      await putBlob(to, blob.key, readChecked(from, blob));
      copied++;
    },
  );
  return { ...result, copied };
}

/** Which of these keys a row in one of the tables refers to. Each query reads a whole table, so ask for many at once. */
export async function referredKeys(db: Executor, tables: string[], keys: string[]): Promise<Set<string>> {
  const referred = new Set<string>();
  for (let at = 0; at < keys.length; at += KEYS_IN_A_QUERY) {
    const list = sql.join(keys.slice(at, at + KEYS_IN_A_QUERY));
    for (const table of tables) {
      const select = sql<{
        blob_key: string;
      }>`select blob_key from ${sql.table(table)} where blob_key in (${list})`;
      for (const row of (await select.execute(db.query)).rows) referred.add(row.blob_key);
    }
  }
  return referred;
}

/** The blobs in a store that no row of the snapshot refers to. */
export async function* unreferencedBlobs(snapshot: Executor, store: BlobStore): AsyncGenerator<BlobInfo> {
  const tables = await referringTables(snapshot);
  const sift = async (blobs: BlobInfo[]): Promise<BlobInfo[]> => {
    const referred = await referredKeys(
      snapshot,
      tables,
      blobs.map(({ key }) => key),
    );
    return blobs.filter(({ key }) => !referred.has(key));
  };
  const listed: BlobInfo[] = [];
  for await (const blob of store.list()) {
    if (listed.push(blob) === KEYS_IN_A_QUERY) yield* await sift(listed.splice(0));
  }
  yield* await sift(listed);
}
