import type { FileChange } from '../../../contract/dashboard/files.ts';
import { invalid, notFound } from '../../../contract/errors.ts';
import { parsePath } from '../../../contract/file-names.ts';
import { lastExtension } from '../../../contract/file-types.ts';
import { checkExpected } from '../../../contract/schemas/expected.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { nameKeys } from '../../../platform/database/name-keys.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { ensureFolder, lockFolders } from '../folders/ensure-folder.ts';
import { locateFolder } from '../folders/folder-queries.ts';
import { announceChange } from './announce-change.ts';
import { auditFiles } from './audit-files.ts';
import { getFiles, lockFiles, type StoredFile } from './file-queries.ts';
import { joinPath, parseName } from './path-rules.ts';

type Edit = (file: StoredFile) => Promise<StoredFile>;

function renamed(file: StoredFile, sent: string): StoredFile {
  const name = parseName(sent);
  // The bytes were checked as this type, and are served as it.
  if (lastExtension(name) !== file.extension) {
    const advice = file.extension ? `End the name with ".${file.extension}".` : 'Give it a name without one.';
    throw invalid('name', `A rename keeps the extension. ${advice}`);
  }
  // ".env" is the one extension that is a whole name too.
  if (/^[\s.]*\.[^.]*$/.test(name) && name !== '.env' && name !== file.name) {
    throw invalid('name', `Give it a name before ".${file.extension}".`);
  }
  return { ...file, name, ...nameKeys(name) };
}

function editorFor(tx: Transaction, { name, folderPath, belowId, isPublic }: FileChange, now: number): Edit {
  const segments = folderPath === undefined ? undefined : parsePath(folderPath ?? '', 'folderPath');
  const places = new Map<string, Pick<StoredFile, 'folder_id' | 'folder_path'>>();
  return async (before) => {
    let file = name === undefined ? before : renamed(before, name);
    if (isPublic !== undefined) file = { ...file, is_public: toFlag(isPublic) };
    if (segments !== undefined) {
      if (!places.has(file.project_id)) {
        const folder = await ensureFolder(tx, file.project_id, segments, now, belowId);
        places.set(file.project_id, { folder_id: folder?.id ?? null, folder_path: folder?.path ?? null });
      }
      file = { ...file, ...places.get(file.project_id) };
      parsePath(joinPath(file.folder_path, file.name), 'folderPath');
    } else if (name !== undefined) {
      // Its folder may be moving, and a new name can put the file behind the job that would update its path.
      const folder = file.folder_id === null ? undefined : await locateFolder(tx, file.folder_id);
      if (folder) file = { ...file, folder_path: folder.path };
      parsePath(joinPath(file.folder_path, file.name), 'name');
    }
    return file;
  };
}

/** Changes all the files or none, and gives them as they then are. What changes nothing sends no event. */
export function changeFiles(
  services: Services,
  actor: Actor,
  ids: string[],
  change: FileChange,
): Promise<StoredFile[]> {
  return services.db.transaction(async (tx) => {
    const found = await getFiles(tx, actor, ids);
    for (const projectId of new Set(found.map((file) => file.project_id).sort()))
      await lockFolders(tx, projectId);
    const edit = editorFor(tx, change, services.clock.now());
    const results: { before: StoredFile; after: StoredFile }[] = [];
    for (const before of await lockFiles(
      tx,
      found.map((file) => file.id),
    )) {
      checkExpected({ name: before.name }, change.expected);
      const edited = await edit(before);
      const isSame = (['name', 'folder_id', 'is_public'] as const).every(
        (column) => edited[column] === before[column],
      );
      results.push({ before, after: isSame ? before : await announceChange(services, tx, edited) });
    }
    if (results.length === 0) throw notFound('file');

    const visibility = change.isPublic ? 'public' : 'private';
    for (const [column, entry] of [
      ['name', { action: 'file.renamed', verb: 'Renamed' }],
      ['folder_id', { action: 'file.moved', verb: 'Moved' }],
      [
        'is_public',
        {
          action: change.isPublic ? 'file.published' : 'file.unpublished',
          verb: 'Made',
          outcome: visibility,
        },
      ],
    ] as const) {
      const changed = results.flatMap(({ before, after }) =>
        before[column] === after[column] ? [] : [after],
      );
      if (changed.length > 0) await auditFiles(services, tx, actor, changed, entry);
    }
    return results.map(({ after }) => after);
  });
}
