import type { FileRecord, StowageManagement } from '../../../../sdk/src/management.ts';
import { OperatorError } from '../../../platform/failures.ts';
import { RemoteFolders } from '../remote-folders.ts';
import { chosenProject, namedProject } from '../with-client.ts';

export interface SelectFlags {
  project?: string;
  folder?: string;
  metadata?: Record<string, string>;
  search?: string;
  json?: boolean;
}

/** The files that the flags choose, oldest first within each folder. With no project, those of every project. */
export async function* selectedFiles(
  management: StowageManagement,
  { project, folder = '', metadata, search: q }: SelectFlags,
  signal: AbortSignal,
): AsyncGenerator<FileRecord> {
  const list = (place: { projectId?: string; folderId?: string }): AsyncIterable<FileRecord> =>
    management.files.list({ ...place, metadata, q, order: 'asc' }, { signal });
  if (!/[^/\\]/.test(folder)) return yield* list({ projectId: namedProject(project) });

  const projectId = await chosenProject(management, project, signal);
  const folders = new RemoteFolders(management, projectId, signal);
  const top = await folders.idOf(folder);
  if (top === undefined) throw new OperatorError(`The project has no folder ${JSON.stringify(folder)}.`);
  for await (const folderId of folders.tree(top)) yield* list({ projectId, folderId });
}
