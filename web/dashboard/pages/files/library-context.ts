import { createContext, use } from 'react';
import type { Folder } from '../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../src/contract/schemas/files.ts';

/** What a dialog is open for. */
export type Task =
  | { kind: 'new-folder'; parentPath: string }
  | { kind: 'rename-file'; file: FileRecord }
  | { kind: 'move-files' | 'delete-files'; files: FileRecord[] }
  | { kind: 'rename-folder' | 'move-folder' | 'delete-folder'; folder: Folder };

export interface Library {
  project: { id: string; name: string };
  /** The open folder and those above it, from the top. Empty at the top of the project. */
  trail: Folder[];
  canManage: boolean;
  start: (task: Task) => void;
}

export const LibraryContext = createContext<Library | null>(null);

export function useLibrary(): Library {
  const library = use(LibraryContext);
  if (!library) throw new Error('useLibrary works only on the Files page.');
  return library;
}
