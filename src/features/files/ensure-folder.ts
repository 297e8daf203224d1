import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { FolderRow } from '../../platform/database/tables/files.ts';
import { newId, sha256Hex } from '../../platform/ids.ts';

const selectFolder = prepared((db, { projectId, hash }: { projectId: string; hash: string }) =>
  db.query
    .selectFrom('folders')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('path_hash', '=', hash),
);

export function folderPathHash(path: string): string {
  return sha256Hex(path.normalize('NFC'));
}

/** Held by whatever changes a project's folders, or puts a file into one. */
export function lockFolders(tx: Transaction, projectId: string): Promise<void> {
  return tx.lock(`folders:${projectId}`);
}

/** The folder at this path, made with its parents if need be. It keeps the spelling that it was first given. */
export async function ensureFolder(
  tx: Transaction,
  projectId: string,
  segments: string[],
  now: number,
): Promise<FolderRow | undefined> {
  const name = segments.at(-1);
  if (name === undefined) return undefined;
  await lockFolders(tx, projectId);
  const hash = folderPathHash(segments.join('/'));
  const [existing] = await selectFolder(tx, { projectId, hash });
  if (existing) return existing;

  const parent = await ensureFolder(tx, projectId, segments.slice(0, -1), now);
  const folder: FolderRow = {
    id: newId(),
    project_id: projectId,
    parent_id: parent?.id ?? null,
    name,
    path: parent ? `${parent.path}/${name}` : name,
    path_hash: hash,
    created_at: now,
  };
  await tx.query.insertInto('folders').values(folder).execute();
  return folder;
}
