/**
 * Finds files by their metadata. Each pair has a row under its digest, since a value can be too long for an index.
 * The rows of one pair are in order of age, so a page of a pair that many files share reads only that page.
 */
import { type SelectQueryBuilder, sql } from 'kysely';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { FileMetadataRow } from '../../../platform/database/tables/files.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { StoredFile } from './file-queries.ts';

export type MetadataPair = [key: string, value: string];

/** Counting stops here: it only has to tell a rare pair from a common one. */
const COMMON = 2000;

const insertRow = prepared((db, row: FileMetadataRow) => db.query.insertInto('file_metadata').values(row));
const deleteRow = prepared((db, row: FileMetadataRow) =>
  db.query.deleteFrom('file_metadata').where((where) => where.and(row)),
);

function hashOf(workspaceId: string, [key, value]: MetadataPair): string {
  return sha256Hex(JSON.stringify([workspaceId, key, value])).slice(0, 32);
}

function rowsOf({ id, workspace_id, created_at, metadata }: StoredFile): FileMetadataRow[] {
  return Object.entries(metadata ? fromJson(metadata) : {}).map((pair) => ({
    pair_hash: hashOf(workspace_id, pair),
    file_created_at: created_at,
    file_id: id,
  }));
}

export async function indexMetadata(tx: Transaction, file: StoredFile): Promise<void> {
  for (const row of rowsOf(file)) await insertRow(tx, row);
}

export async function unindexMetadata(tx: Transaction, files: StoredFile[]): Promise<void> {
  for (const row of files.flatMap(rowsOf)) await deleteRow(tx, row);
}

/** The digests of the pairs, for `filesWithMetadata`. The rarest comes first, since the search walks its rows. */
export async function pairHashes(
  db: Executor,
  workspaceId: string,
  pairs: MetadataPair[],
): Promise<string[]> {
  const hashes = pairs.map((pair) => hashOf(workspaceId, pair));
  if (hashes.length < 2) return hashes;
  const counted = [];
  for (const hash of hashes) {
    const rows = db.query.selectFrom('file_metadata').select('file_id').where('pair_hash', '=', hash);
    const { count } = await db.query
      .selectFrom(rows.limit(COMMON).as('some'))
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    counted.push({ hash, count });
  }
  return counted.sort((one, other) => one.count - other.count).map(({ hash }) => hash);
}

/** The ids of the files that have all of these pairs, to be narrowed by the caller. */
export function filesWithMetadata(
  db: Executor,
  [rarest = '', ...others]: string[],
): SelectQueryBuilder<Tables, 'files', { id: string }> {
  // SQLite keeps to the order of a cross join, and so starts from the index.
  let files = db.query
    .selectFrom('file_metadata')
    .crossJoin('files')
    .select('files.id')
    .whereRef('files.id', '=', 'file_id')
    .where('pair_hash', '=', rarest)
    .where('files.deleted_at', 'is', null);
  for (const hash of others) {
    files = files.where(sql<boolean>`exists (
      select 1 from file_metadata as other
      where other.pair_hash = ${hash} and other.file_created_at = files.created_at and other.file_id = files.id)`);
  }
  return files as SelectQueryBuilder<Tables, 'files', { id: string }>;
}
