import { createContext, use } from 'react';
import type { Folder } from '../../../../src/contract/dashboard/files.ts';
import type { Project } from '../../../../src/contract/schemas/projects.ts';
import type { Chosen, Item } from './chosen.ts';

/** What a dialog is open for. */
export type Task =
  | { kind: 'new-folder'; parentId: string | undefined }
  | { kind: 'upload-url'; folderId: string | undefined }
  | { kind: 'rename'; item: Item }
  | { kind: 'move' | 'delete' | 'publish'; chosen: Chosen };

export interface Library {
  project: Project;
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
