import type { FolderChange, NewFolder } from '../../../contract/dashboard/files.ts';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { parsePath } from '../../../contract/file-names.ts';
import { checkExpected } from '../../../contract/schemas/expected.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { joinPath, parseName } from '../library/path-rules.ts';
import { checkRoomInside } from './check-room.ts';
import { ensureFolder, folderAt, insertFolder, lockFolders, placeOf } from './ensure-folder.ts';
import { ancestorsOf, getFolder, type LocatedFolder, within } from './folder-queries.ts';
import { markFolders, startSettling } from './folder-work.ts';

function nameTaken(name: string): ApiError {
  return new ApiError(
    'INVALID_STATE',
    `A folder named "${name}" is there already. Choose another name or place.`,
  );
}

async function lockFolder(tx: Transaction, actor: Actor, id: string): Promise<LocatedFolder> {
  await lockFolders(tx, (await getFolder(tx, actor, id)).project_id);
  return getFolder(tx, actor, id);
}

export function createFolder(
  services: Services,
  actor: Actor,
  { projectId, path, belowId }: NewFolder,
): Promise<LocatedFolder> {
  return services.db.transaction(async (tx) => {
    const project = await getProject(tx, actor, projectId);
    const segments = parsePath(path, 'path');
    const name = segments.pop();
    if (name === undefined) throw invalid('path', 'Give the folder a name.');
    const now = services.clock.now();
    await lockFolders(tx, projectId);
    const parent = await ensureFolder(tx, projectId, segments, now, belowId);
    const place = placeOf(projectId, parent, name);
    // The limits hold for the whole path, of which the request may give only the end.
    parsePath(joinPath(parent?.path, name), 'path');
    if (await folderAt(tx, place)) throw nameTaken(name);
    const folder = within(parent, await insertFolder(tx, place, now));
    const summary = `Created a folder in the project "${project.name}"`;
    await recordAudit(services, tx, actor, { action: 'folder.created', targetId: folder.id, summary });
    return folder;
  });
}

/** Renames it, moves it, or both. */
export function changeFolder(
  services: Services,
  actor: Actor,
  id: string,
  change: FolderChange,
): Promise<LocatedFolder> {
  return services.db.transaction(async (tx) => {
    const folder = await lockFolder(tx, actor, id);
    checkExpected({ name: folder.name }, change.expected);
    const { project_id: projectId } = folder;
    const name = change.name === undefined ? folder.name : parseName(change.name);
    const parent =
      change.parentPath === undefined
        ? folder.parent
        : await ensureFolder(
            tx,
            projectId,
            parsePath(change.parentPath ?? '', 'parentPath'),
            services.clock.now(),
            change.belowId,
          );
    if (parent && [...ancestorsOf(parent), parent].some((above) => above.id === id)) {
      throw invalid('parentPath', 'A folder cannot be moved into itself. Choose a place outside it.');
    }
    const place = placeOf(projectId, parent, name);
    const changed = within(parent, { ...folder, ...place });
    if (changed.path === folder.path) return folder;
    if (((await folderAt(tx, place))?.id ?? id) !== id) throw nameTaken(name);
    const isMove = place.parent_id !== folder.parent_id;
    await checkRoomInside(tx, folder, changed.path, isMove ? 'parentPath' : 'name');

    await tx.query.updateTable('folders').set(place).where('id', '=', id).execute();
    await markFolders(tx, [folder], 'move');
    const [action, summary] = isMove
      ? ['folder.moved', 'Moved a folder']
      : ['folder.renamed', 'Renamed a folder'];
    await recordAudit(services, tx, actor, { action, targetId: id, summary });
    await startSettling(services, tx, projectId);
    return changed;
  });
}

export function deleteFolder(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const folder = await lockFolder(tx, actor, id);
    await markFolders(tx, [folder], 'delete');
    const summary = 'Deleted a folder and all that it held';
    await recordAudit(services, tx, actor, { action: 'folder.deleted', targetId: id, summary });
    await startSettling(services, tx, folder.project_id);
  });
}
