/** Where a member's uploads go. They are tied to folders by id, so that a rename or a move takes them along. */
import type { CopySearch, FolderPaths, FoundCopy } from '../../../contract/dashboard/files.ts';
import { invalid, notFound } from '../../../contract/errors.ts';
import { parsePath } from '../../../contract/file-names.ts';
import type { Executor } from '../../../platform/database/database.ts';
import { nameKeys } from '../../../platform/database/name-keys.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { type StoredFile, storedFiles } from '../library/file-queries.ts';
import { joinPath } from '../library/path-rules.ts';
import { ensureFolder, folderAt, lockFolders, placeOf } from './ensure-folder.ts';
import { type LocatedFolder, locateFolder } from './folder-queries.ts';

/** Files of one name and size can be many, as when each visitor sends the same form. Any few will do. */
const MOST_COPIES = 20;

async function folderOf(
  db: Executor,
  projectId: string,
  folderId?: string,
): Promise<LocatedFolder | undefined> {
  const folder = folderId === undefined ? undefined : await locateFolder(db, folderId);
  if (folderId !== undefined && folder?.project_id !== projectId) throw notFound('folder');
  return folder;
}

/** The whole path, as it is now, of a file that is declared for a folder. */
export async function pathInFolder(
  db: Executor,
  { projectId, folderId, filename }: { projectId: string; folderId?: string; filename: string },
): Promise<string> {
  if (folderId === undefined) return filename;
  if (/[/\\]/.test(filename))
    throw invalid('filename', 'With a folderId, give the name without any folders.');
  const folder = await locateFolder(db, folderId);
  if (folder?.project_id !== projectId) throw invalid('folderId', 'Its folder has been deleted.');
  return joinPath(folder.path, filename);
}

/** The id of the folder at each path, which is made if need be. */
export function ensureFolders(
  services: Services,
  actor: Actor,
  { projectId, folderId, paths }: FolderPaths,
): Promise<(string | null)[]> {
  return services.db.transaction(async (tx) => {
    const project = await getProject(tx, actor, projectId);
    await lockFolders(tx, projectId);
    const base = await folderOf(tx, projectId, folderId);
    const now = services.clock.now();
    const folders = [];
    for (const path of paths)
      folders.push(await ensureFolder(tx, projectId, parsePath(joinPath(base?.path, path), 'paths'), now));
    if (folders.some((folder) => folder?.created_at === now)) {
      const summary = `Created the folders of an upload to the project "${project.name}"`;
      await recordAudit(services, tx, actor, { action: 'folder.created', targetId: projectId, summary });
    }
    return folders.map((folder) => folder?.id ?? null);
  });
}

/** Finds the files of one size at a path below a folder. `folderId` is null at the top, and undefined if it is not there. */
export type FileLookUp = (
  belowId: string | null,
  path: string,
  size: number,
  since?: number,
) => Promise<{ folderId?: string | null; files: StoredFile[] }>;

/** For one request: it remembers the folders that it has found. */
export function fileLookUp(db: Executor, projectId: string): FileLookUp {
  const known = new Map<string, string | undefined>();
  return async (belowId, path, size, since = 0) => {
    const segments = path.split('/');
    const name = (segments.pop() ?? '').normalize();
    let folderId: string | null | undefined = belowId;
    for (const segment of segments) {
      const key: string = `${folderId}/${segment}`;
      if (!known.has(key))
        known.set(
          key,
          (await folderAt(db, placeOf(projectId, folderId ? { id: folderId } : undefined, segment)))?.id,
        );
      folderId = known.get(key);
      if (folderId === undefined) return { files: [] };
    }
    // `correctType` may have stored it under another extension, so every ending of its stem is read.
    const stem = nameKeys(name.replace(/\.[^.]*$/, '')).sort_name;
    const files = await storedFiles(db)
      .where('project_id', '=', projectId)
      .where('folder_id', folderId === null ? 'is' : '=', folderId)
      .where('sort_name', '>=', stem)
      .where('sort_name', '<', `${stem}\x02`)
      .where('created_at', '>=', since)
      .where('size_bytes', '=', size)
      .limit(MOST_COPIES)
      .execute();
    return {
      folderId,
      files: files.filter((file) =>
        [file.name, file.original_name.split('/').pop()].some((other) => other?.normalize() === name),
      ),
    };
  };
}

export async function findCopies(
  db: Executor,
  scope: Scope,
  { projectId, folderId, files }: CopySearch,
): Promise<FoundCopy[]> {
  await getProject(db, scope, projectId);
  const base = await folderOf(db, projectId, folderId);
  const lookUp = fileLookUp(db, projectId);
  const copies: FoundCopy[] = [];
  for (const { path, size } of files) {
    const found = await lookUp(base?.id ?? null, parsePath(path, 'files').join('/'), size);
    copies.push({ folderId: found.folderId, isStored: found.files.length > 0 });
  }
  return copies;
}
