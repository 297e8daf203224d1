/** A member's uploads to one workspace. They live outside React, so they go on while other pages are open. */
import {
  type CreatedSession,
  isUnsent,
  postJson,
  type QueueItem,
  UploadQueue,
} from '../../../../../sdk/src/browser.ts';
import { parseFileName } from '../../../../../src/contract/file-names.ts';
import type { SessionReply } from '../../../../../src/contract/schemas/uploads.ts';
import { createStore, errorMessage, RequestError, type Store } from '../../../../ui/index.ts';
import { type Api, refreshWorkspace, useMe, useWorkspace } from '../../../api/index.ts';

/** Smaller files go in one request, and have nothing to resume. */
const RESUMABLE_BYTES = 8 * 1024 ** 2;
const REFRESH_EVERY_MS = 700;

/** Without a `folderId`, the top of the project. */
export interface Target {
  projectId: string;
  folderId?: string;
}

/** What a file from a URL turned out to be. */
interface Fetched {
  name: string;
  size: number;
}

export type Upload = QueueItem<Target, CreatedSession, Fetched>;
export type Queue = UploadQueue<Target, CreatedSession, Fetched>;
export type CopyChoice = 'skip' | 'keep-both' | 'cancel';

/** Asked when some of the files that were picked are there already. */
export interface CopyQuestion {
  paths: string[];
  pickedCount: number;
  answer: (choice: CopyChoice) => void;
}

export interface WorkspaceUploads {
  queue: Queue;
  /** How many files are picked, and not yet in the queue. */
  preparing: Store<number>;
  question: Store<CopyQuestion | undefined>;
}

/** By project, as they were at its last pick. */
export const extraExtensions = new Map<string, string[]>();
const opened = new Map<string, WorkspaceUploads>();

/** The page's own check of a file, which spares a request that the server would refuse. */
export function refusalOf(file: File, path: string, { projectId }: Target): string | undefined {
  try {
    parseFileName(path, {
      correctType: true,
      contentType: file.type,
      extraExtensions: extraExtensions.get(projectId),
    });
    return file.size === 0 ? 'The file is empty.' : undefined;
  } catch (error) {
    // The setting goes by its label on the project's page.
    return errorMessage(error).replace("project's extraExtensions", "project's extra file types");
  }
}

/** At once for the first file, and then at a pace that a long run of them does not raise. */
function pacedRefresh(workspaceId: string): () => Promise<void> {
  let [isStale, isRunning] = [false, false];
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale) {
      isStale = false;
      await refreshWorkspace(workspaceId);
      await new Promise((resolve) => setTimeout(resolve, REFRESH_EVERY_MS));
    }
    isRunning = false;
  };
}

function openQueue(name: string, workspaceId: string, api: Api): Queue {
  return new UploadQueue<Target, CreatedSession, Fetched>({
    name,
    // The server knows what is stored, and is asked before each pick is added.
    rememberDone: false,
    resumableThreshold: RESUMABLE_BYTES,
    check: ({ file, name, target }) => file && refusalOf(file, name, target),
    createSession: (declared, { target }) =>
      postJson(api.url('/uploads/session'), { ...declared, ...target, correctType: true }),
    complete: ({ uploadId }, _, context) => postJson(api.url('/uploads/complete'), { uploadId }, context),
    async readStatus({ uploadId, isFromUrl }) {
      const { session, file } = await api
        .get<SessionReply>(`/uploads/session/${uploadId}`)
        .catch(asQueueError);
      if (file && isFromUrl) return { ...session, result: { name: file.name, size: file.sizeBytes } };
      if (session.status !== 'COMPLETED' || file) return session;
      return {
        status: 'FAILED',
        failureReason: 'deleted: It arrived, and was then deleted, alone or with its folder.',
      };
    },
    discard: ({ uploadId }) => api.delete(`/uploads/session/${uploadId}`).catch(asQueueError),
    onSettled: pacedRefresh(workspaceId),
  });
}

/** The queue tries again after a failure of the network, which it knows by this code. */
function asQueueError(error: unknown): never {
  throw error instanceof RequestError && error.status === 0
    ? Object.assign(new Error(error.message), { code: 'NETWORK_ERROR' })
    : error;
}

export function useUploads(): WorkspaceUploads {
  const { id, api } = useWorkspace();
  const name = `dashboard:${useMe().user.id}:${id}`;
  const uploads = opened.get(name) ?? {
    queue: openQueue(name, id, api),
    preparing: createStore(0),
    question: createStore<CopyQuestion | undefined>(undefined),
  };
  opened.set(name, uploads);
  return uploads;
}

/** Cancels the uploads into folders that are gone, and says how many there were. */
export async function cancelIntoDeletedFolders(queue: Queue, api: Api): Promise<number> {
  const unsent = (): Upload[] =>
    queue.getItems().filter((upload) => isUnsent(upload) || ['failed', 'interrupted'].includes(upload.state));
  const gone = new Set<string | undefined>();
  for (const folderId of new Set(unsent().flatMap(({ target }) => target.folderId ?? []))) {
    await api.get(`/folders/${folderId}`).catch((error: unknown) => {
      if (error instanceof RequestError && error.status === 404) gone.add(folderId);
    });
  }
  // All at once, or the next would start in the place of each.
  const ids = unsent().flatMap(({ id, target }) => (gone.has(target.folderId) ? id : []));
  queue.remove(ids);
  return ids.length;
}

window.addEventListener('beforeunload', (event) => {
  for (const { queue, preparing } of opened.values()) {
    if (preparing.get() > 0 || queue.getItems().some(isUnsent)) event.preventDefault();
  }
});
