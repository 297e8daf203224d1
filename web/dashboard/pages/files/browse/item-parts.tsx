import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { PROJECT_TOP } from '../address.ts';
import { AddressLink } from '../address-link.tsx';
import type { Listing } from './use-listing.ts';
import type { Selection } from './use-selection.ts';

export interface ItemsProps {
  listing: Listing;
  folders: Folder[];
  files: FileRecord[];
  selection: Selection;
  /** Goes between the folders and the files. */
  moreFolders: ReactNode;
}

/** It stretches over its row or tile, which must be positioned. */
const LINK_CLASS =
  'block truncate font-medium outline-none after:absolute after:inset-0 after:rounded-[inherit] after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2 focus-visible:after:outline-solid';

export function FolderLink({ folder }: { folder: Folder }): ReactNode {
  return (
    <AddressLink change={{ ...PROJECT_TOP, folderId: folder.id }} title={folder.name} className={LINK_CLASS}>
      {folder.name}
    </AddressLink>
  );
}

export function FileLink({ file }: { file: FileRecord }): ReactNode {
  return (
    <AddressLink change={{ fileId: file.id }} title={file.name} className={LINK_CLASS}>
      {file.name}
    </AddressLink>
  );
}

export function SelectBox({ file, selection }: { file: FileRecord; selection: Selection }): ReactNode {
  return (
    <label className="relative z-1 grid size-9 cursor-pointer place-items-center">
      <input
        type="checkbox"
        aria-label={`Select ${file.name}`}
        className="size-4 cursor-pointer accent-accent"
        checked={selection.has(file)}
        onChange={(event) => selection.toggle(file, (event.nativeEvent as Partial<MouseEvent>).shiftKey)}
      />
    </label>
  );
}
