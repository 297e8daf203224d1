import { ApiError } from '../../../contract/errors.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { nameKeys } from '../../../platform/database/name-keys.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { FolderRow } from '../../../platform/database/tables/files.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';
import { type LocatedFolder, locateFolder, within } from './folder-queries.ts';

type Place = Pick<FolderRow, 'project_id' | 'parent_id' | 'name' | 'search_name' | 'sort_name' | 'name_hash'>;

const selectAt = prepared((db, place: Place) =>
  db.query
    .selectFrom('folders')
    .selectAll()
    .where('project_id', '=', place.project_id)
    .where('parent_id', '=', place.parent_id)
    .where('name_hash', '=', place.name_hash),
);

const insertRow = prepared((db, row: FolderRow) => db.query.insertInto('folders').values(row));

/** Held by whatever changes a project's folders, or puts a file into one. Take it before locking any file. */
export function lockFolders(tx: Transaction, projectId: string): Promise<void> {
  return tx.lock(`folders:${projectId}`);
}

export function placeOf(projectId: string, parent: { id: string } | undefined, name: string): Place {
  return {
    project_id: projectId,
    parent_id: parent?.id ?? projectId,
    name,
    ...nameKeys(name),
    name_hash: sha256Hex(name.normalize('NFC')),
  };
}

export async function folderAt(db: Executor, place: Place): Promise<FolderRow | undefined> {
  return (await selectAt(db, place))[0];
}

export async function insertFolder(tx: Transaction, place: Place, now: number): Promise<FolderRow> {
  const row: FolderRow = { id: newId(), ...place, owed: null, owed_after: null, created_at: now };
  await insertRow(tx, row);
  return row;
}

async function startOfPath(tx: Transaction, projectId: string, id: string): Promise<LocatedFolder> {
  const folder = await locateFolder(tx, id);
  if (folder?.project_id === projectId) return folder;
  // Not a 404, which would say that the thing to be moved is gone.
  throw new ApiError(
    'INVALID_STATE',
    'The folder that it was to go into has been deleted. Choose another place.',
  );
}

/** The folder at this path, made with its parents if need be. It keeps the spelling that it was first given. */
export async function ensureFolder(
  tx: Transaction,
  projectId: string,
  segments: string[],
  now: number,
  belowId?: string,
): Promise<LocatedFolder | undefined> {
  if (segments.length > 0 || belowId) await lockFolders(tx, projectId);
  let folder = belowId ? await startOfPath(tx, projectId, belowId) : undefined;
  for (const name of segments) {
    const place = placeOf(projectId, folder, name);
    folder = within(folder, (await folderAt(tx, place)) ?? (await insertFolder(tx, place, now)));
  }
  return folder;
}
