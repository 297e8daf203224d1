/** Takes a pick to the queue: asks about the files that are there already, and makes the folders of the rest. */

import type { Picked } from '../../../../../sdk/src/browser/picked-files.ts';
import { postJson } from '../../../../../sdk/src/browser.ts';
import { withRetries } from '../../../../../sdk/src/retry.ts';
import type { FoundCopy } from '../../../../../src/contract/dashboard/files.ts';
import { errorMessage, plural, toast } from '../../../../ui/index.ts';
import { type Api, refreshWorkspace, useWorkspace } from '../../../api/index.ts';
import { useLibrary } from '../library-context.ts';
import { parentOf } from '../paths.ts';
import {
  type CopyChoice,
  extraExtensions,
  refusalOf,
  type Target,
  useUploads,
  type WorkspaceUploads,
} from './workspace-uploads.ts';

const PATHS_AT_ONCE = 100;

type Pick = Picked['files'][number];

/** One pick at a time, so that each is compared with those before it. */
let lastPick: Promise<unknown> = Promise.resolve();

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Posts a list in parts, and joins the lists that come back. Like an upload, it waits out a lost connection. */
async function postList<Result>(
  url: string,
  target: Target,
  sent: string,
  list: unknown[],
  given: string,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < list.length; at += PATHS_AT_ONCE) {
    const body = { ...target, [sent]: list.slice(at, at + PATHS_AT_ONCE) };
    const reply = await withRetries(() => postJson<Record<string, Result[]>>(url, body), {});
    results.push(...(reply[given] ?? []));
  }
  return results;
}

async function withoutUnwantedCopies(
  { queue, question }: WorkspaceUploads,
  api: Api,
  target: Target,
  picks: Pick[],
): Promise<Pick[] | undefined> {
  // Read before the server is asked, so that a file which arrives in between is seen by one or the other.
  const onTheirWay = new Set(
    queue
      .getItems()
      .filter(({ state }) => ['reading', 'waiting', 'uploading', 'checking'].includes(state))
      .map(({ target, name, size }) =>
        JSON.stringify([target.projectId, target.folderId ?? null, name, size]),
      ),
  );
  const sought = picks.map(({ path, file }) => ({ path, size: file.size }));
  const found = await postList<FoundCopy>(api.url('/files/find-copies'), target, 'files', sought, 'copies');
  const copies = new Set(
    picks.filter(({ path, file }, at) => {
      const { isStored, folderId = 'none' } = found[at] ?? {};
      return (
        isStored || onTheirWay.has(JSON.stringify([target.projectId, folderId, nameOf(path), file.size]))
      );
    }),
  );
  if (copies.size === 0) return picks;
  const paths = [...copies].map(({ path }) => path);
  const choice = await new Promise<CopyChoice>((answer) =>
    question.set({ paths, pickedCount: picks.length, answer }),
  );
  question.set(undefined);
  if (choice === 'cancel') return undefined;
  return choice === 'skip' ? picks.filter((pick) => !copies.has(pick)) : picks;
}

async function enqueue(uploads: WorkspaceUploads, api: Api, target: Target, picked: Picked): Promise<void> {
  const all = picked.files.map(({ file, path }) => ({ file, path: path.replaceAll('\\', '/') }));
  const isRefused = ({ file, path }: Pick): boolean => refusalOf(file, path, target) !== undefined;
  const wanted = await withoutUnwantedCopies(
    uploads,
    api,
    target,
    all.filter((pick) => !isRefused(pick)),
  );
  if (!wanted) return;

  const paths = [...new Set([...wanted.map(({ path }) => parentOf(path)), ...picked.emptyFolders])].filter(
    Boolean,
  );
  const ids = await postList<string>(api.url('/folders/ensure'), target, 'paths', paths, 'folderIds');
  const idOf = new Map(paths.map((path, at) => [path, ids[at]]));
  uploads.queue.add([
    ...wanted.map(({ file, path }) => ({
      file,
      name: nameOf(path),
      target: { ...target, folderId: idOf.get(parentOf(path)) ?? target.folderId },
      keepBoth: true,
    })),
    // The queue lists each with its reason. No folder is made for them.
    ...all.filter(isRefused).map(({ file, path }) => ({ file, name: path, target })),
  ]);
}

export function useUploadTo(): (folderId: string | undefined, picked: Picked | Promise<Picked>) => void {
  const { id: workspaceId, api } = useWorkspace();
  const { project } = useLibrary();
  const uploads = useUploads();
  const { preparing } = uploads;

  return async (folderId, reading) => {
    const picked = await reading;
    const { files, unreadable } = picked;
    if (unreadable.length > 0)
      toast.error(
        `The browser could not read ${plural(unreadable.length, 'item')}, such as “${unreadable[0]}”.`,
      );
    extraExtensions.set(project.id, project.extraExtensions);
    preparing.set(preparing.get() + files.length);
    lastPick = lastPick
      .then(() => enqueue(uploads, api, { projectId: project.id, folderId }, picked))
      .catch((error: unknown) =>
        toast.error(`Nothing of what you picked was uploaded. ${errorMessage(error)}`),
      )
      .then(() => {
        preparing.set(preparing.get() - files.length);
        void refreshWorkspace(workspaceId, '/folders');
      });
  };
}
