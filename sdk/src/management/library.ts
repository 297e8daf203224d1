// Files, their folders and their erasure.
import { StowageError } from '../error.ts';
import { pause } from '../retry.ts';
import { pathTo } from '../server/connection.ts';
import type { CallOptions } from '../server/options.ts';
import type { Stowage } from '../server/stowage.ts';
import type { WaitOptions } from '../server/wait-until-ready.ts';
import type { FileRecord } from '../types.ts';
import { checkPairs, type Listing, type Routes } from './routes.ts';
import type {
  Erasure,
  FileChange,
  FileFilter,
  Folder,
  FolderChange,
  FolderFilter,
  ListedFolder,
  NewErasure,
} from './types.ts';

export interface Files extends Pick<Stowage, 'upload' | 'waitUntilReady' | 'getAccess' | 'download'> {
  /** Newest first, unless it is sorted otherwise. */
  list(filter?: FileFilter, options?: CallOptions): Listing<FileRecord>;
  count(filter?: FileFilter, options?: CallOptions): Promise<number>;
  get: Stowage['getFile'];
  /** Renames, moves or publishes it. */
  update(fileId: string, change: FileChange, options?: CallOptions): Promise<FileRecord>;
  delete: Stowage['deleteFile'];
}

export interface Folders {
  list(filter: FolderFilter, options?: CallOptions): Listing<ListedFolder>;
  create(folder: { projectId: string; path: string }, options?: CallOptions): Promise<Folder>;
  update(folderId: string, change: FolderChange, options?: CallOptions): Promise<Folder>;
  /** With all that is in it. */
  delete(folderId: string, options?: CallOptions): Promise<void>;
}

export interface Erasures {
  /** It cannot be undone. Follow with `waitUntilDone`. */
  create(erasure: NewErasure, options?: CallOptions): Promise<Erasure>;
  get(erasureId: string, options?: CallOptions): Promise<Erasure>;
  list(filter: { projectId: string }, options?: CallOptions): Listing<Erasure>;
  /** The erasure carries on after a timeout. */
  waitUntilDone(erasureId: string, options?: WaitOptions): Promise<Erasure>;
}

/** `stowage` holds the same token, and has the calls that an API key can make too. */
export function filesOf(routes: Routes, stowage: Stowage): Files {
  return {
    list: (filter = {}, options) => routes.list('/files', filter, options),
    count: async (filter = {}, options) =>
      (await routes.read<{ count: number }>('/files/count', filter, options)).count,
    update: async (id, change, options) =>
      (await routes.repeatable<{ file: FileRecord }>('PATCH', pathTo('/files', id), change, options)).file,
    get: stowage.getFile.bind(stowage),
    delete: stowage.deleteFile.bind(stowage),
    upload: stowage.upload.bind(stowage),
    waitUntilReady: stowage.waitUntilReady.bind(stowage),
    getAccess: stowage.getAccess.bind(stowage),
    download: stowage.download.bind(stowage),
  };
}

export function foldersOf(routes: Routes): Folders {
  return {
    list: (filter, options) => routes.list('/folders', filter, options),
    create: async (folder, options) =>
      (await routes.once<{ folder: Folder }>('POST', '/folders', folder, options)).folder,
    update: async (id, change, options) =>
      (await routes.repeatable<{ folder: Folder }>('PATCH', pathTo('/folders', id), change, options)).folder,
    delete: async (id, options) => routes.remove(pathTo('/folders', id), options),
  };
}

export function erasuresOf(routes: Routes): Erasures {
  const get: Erasures['get'] = async (id, options) =>
    (await routes.read<{ erasure: Erasure }>(pathTo('/erasures', id), {}, options)).erasure;
  return {
    get,
    list: (filter, options) => routes.list('/erasures', filter, options),
    async create(erasure, options) {
      checkPairs(erasure.metadata);
      return (await routes.once<{ erasure: Erasure }>('POST', '/erasures', erasure, options)).erasure;
    },
    async waitUntilDone(id, { timeoutMs = 600_000, signal } = {}) {
      const deadline = Date.now() + timeoutMs;
      for (let delayMs = 100; ; delayMs = Math.min(delayMs * 2, 2000)) {
        const erasure = await get(id, { signal });
        if (erasure.status === 'done') return erasure;
        if (Date.now() >= deadline)
          throw new StowageError('TIMEOUT', `Erasure ${id} is still running after ${timeoutMs} ms.`);
        await pause(Math.min(delayMs, deadline - Date.now()), signal);
      }
    },
  };
}
