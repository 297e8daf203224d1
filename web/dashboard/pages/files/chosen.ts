/** The files and folders that an action is for, and the requests that carry it out. */
import type { FileChange, Folder } from '../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../src/contract/schemas/files.ts';
import { errorMessage, formatCount, plural, RequestError } from '../../../ui/index.ts';
import type { Api } from '../../api/index.ts';

/** The most that one request may change. */
const MAX_IDS = 200;

export type Item = FileRecord | Folder;

export interface Chosen {
  fileIds: string[];
  /** The records of those among them that the page has loaded. */
  files: FileRecord[];
  folders: Folder[];
}

/** How many were really changed, and how many somebody had deleted first. */
export interface Outcome {
  files: number;
  folders: number;
  gone: number;
}

type OnProgress = (handled: number) => void;

export function isFile(item: Item): item is FileRecord {
  return 'mimeType' in item;
}

export function idsOf(items: { id: string }[]): string[] {
  return items.map((item) => item.id);
}

export function only(item: Item): Chosen {
  return isFile(item)
    ? { fileIds: [item.id], files: [item], folders: [] }
    : { fileIds: [], files: [], folders: [item] };
}

export function sizeOf({ fileIds, folders }: Chosen): number {
  return fileIds.length + folders.length;
}

function countWords(files: number, folders: number): string {
  return [folders && plural(folders, 'folder'), files && plural(files, 'file')].filter(Boolean).join(' and ');
}

export function describeChosen(chosen: Chosen): string {
  const name = (chosen.folders[0] ?? chosen.files[0])?.name;
  return sizeOf(chosen) === 1 && name
    ? `“${name}”`
    : countWords(chosen.fileIds.length, chosen.folders.length);
}

/** Such as "Made 2 files public. 1 was already gone". */
export function describeOutcome({ files, folders, gone }: Outcome, verb: string, result = ''): string {
  const done = files + folders > 0 && `${verb} ${countWords(files, folders)} ${result}`.trim();
  return [done, gone > 0 && `${formatCount(gone)} ${gone === 1 ? 'was' : 'were'} already gone`]
    .filter(Boolean)
    .join('. ');
}

async function applyToAll(
  chosen: Chosen,
  toFiles: (fileIds: string[]) => Promise<{ count: number }>,
  toFolder: (id: string) => Promise<unknown>,
  onProgress?: OnProgress,
): Promise<Outcome> {
  const outcome: Outcome = { files: 0, folders: 0, gone: 0 };
  let handled = 0;
  async function step(kind: 'files' | 'folders', size: number, request: Promise<number>): Promise<void> {
    const count = await request.catch((error: unknown) => {
      if (error instanceof RequestError && error.status === 404) return 0;
      if (handled === 0) throw error;
      throw new RequestError(
        `Stopped after ${formatCount(handled)} of ${formatCount(sizeOf(chosen))}. ${errorMessage(error)}`,
        0,
      );
    });
    outcome[kind] += count;
    outcome.gone += size - count;
    handled += size;
    onProgress?.(handled);
  }

  // A search can choose both a folder and something in it, so the innermost go first.
  for (let at = 0; at < chosen.fileIds.length; at += MAX_IDS) {
    const fileIds = chosen.fileIds.slice(at, at + MAX_IDS);
    await step(
      'files',
      fileIds.length,
      toFiles(fileIds).then(({ count }) => count),
    );
  }
  for (const { id } of [...chosen.folders].sort((a, b) => b.path.length - a.path.length)) {
    await step(
      'folders',
      1,
      toFolder(id).then(() => 1),
    );
  }
  return outcome;
}

export function updateChosen(
  api: Api,
  chosen: Chosen,
  change: FileChange,
  onProgress?: OnProgress,
): Promise<Outcome> {
  return applyToAll(
    chosen,
    (fileIds) => api.post('/files/bulk-update', { ...change, fileIds }),
    (id) => api.patch(`/folders/${id}`, { parentPath: change.folderPath, belowId: change.belowId }),
    onProgress,
  );
}

export function deleteChosen(api: Api, chosen: Chosen, onProgress?: OnProgress): Promise<Outcome> {
  return applyToAll(
    chosen,
    (fileIds) => api.post('/files/bulk-delete', { fileIds }),
    (id) => api.delete(`/folders/${id}`),
    onProgress,
  );
}
