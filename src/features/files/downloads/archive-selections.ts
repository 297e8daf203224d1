/** The files and folders that a member ticked for a ZIP. The ids wait in a row, which the ZIP's URL names. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { notFound } from '../../../contract/errors.ts';
import { BATCH_SIZE } from '../../../platform/database/batches.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { allProjects } from '../../projects/index.ts';
import { ancestorsOf, type LocatedFolder, locateFolder } from '../folders/folder-queries.ts';
import { storedFiles } from '../library/file-queries.ts';
import type { Selection } from './archive-entries.ts';

export interface SelectedIds {
  fileIds?: string[];
  folderIds?: string[];
}

export async function saveSelection(
  { db, clock }: Services,
  { fileIds = [], folderIds = [] }: SelectedIds,
  projectIds: string[],
): Promise<string> {
  const row = {
    id: newId(),
    file_ids: toJson(fileIds),
    folder_ids: toJson(folderIds),
    project_ids: toJson(projectIds),
    created_at: clock.now(),
  };
  await db.query.insertInto('archive_selections').values(row).execute();
  return row.id;
}

/** With the projects that it was found in, so that the download reaches no further than whoever asked for it. */
export async function savedSelection(
  db: Executor,
  id: string,
): Promise<SelectedIds & Pick<Scope, 'projectIds'>> {
  const row = await db.query
    .selectFrom('archive_selections')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  if (row === undefined) return {};
  return {
    fileIds: fromJson(row.file_ids),
    folderIds: fromJson(row.folder_ids),
    projectIds: row.project_ids && fromJson(row.project_ids),
  };
}

/** Leaves out what is gone or out of the scope, and what a selected folder brings along anyway. */
export async function findSelected(db: Executor, scope: Scope, ids: SelectedIds): Promise<Selection> {
  const projectIds = new Set((await allProjects(db, scope)).map(({ id }) => id));
  const folderIds = new Set(ids.folderIds);
  const located = new Map<string, LocatedFolder | undefined>();
  async function locate(id: string): Promise<LocatedFolder | undefined> {
    if (!located.has(id)) {
      located.set(id, await locateFolder(db, id));
      // SQLite answers without a turn of the event loop.
      await nextTurn();
    }
    return located.get(id);
  }
  const isInsideSelected = (folder: LocatedFolder): boolean =>
    ancestorsOf(folder).some(({ id }) => folderIds.has(id));

  const selection: Selection = { files: [], folders: [], projectIds: new Set() };
  for (const id of folderIds) {
    const folder = await locate(id);
    if (!folder || !projectIds.has(folder.project_id) || isInsideSelected(folder)) continue;
    selection.folders.push(folder);
    selection.projectIds.add(folder.project_id);
  }
  const fileIds = [...new Set(ids.fileIds)].sort();
  for (let at = 0; at < fileIds.length; at += BATCH_SIZE) {
    const files = await storedFiles(db)
      .clearSelect()
      .select(['id', 'project_id', 'folder_id', 'name', 'blob_key', 'size_bytes', 'created_at'])
      .where('id', 'in', fileIds.slice(at, at + BATCH_SIZE))
      .orderBy('id')
      .execute();
    for (const file of files.filter(({ project_id }) => projectIds.has(project_id))) {
      const folder = file.folder_id === null ? undefined : await locate(file.folder_id);
      if (folder && (folderIds.has(folder.id) || isInsideSelected(folder))) continue;
      selection.files.push({ ...file, folderPath: folder?.path ?? '' });
      selection.projectIds.add(file.project_id);
    }
    await nextTurn();
  }
  if (selection.files.length + selection.folders.length === 0) throw notFound('file');
  return selection;
}
