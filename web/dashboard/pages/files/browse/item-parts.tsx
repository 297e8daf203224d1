import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { PROJECT_TOP } from '../address.ts';
import { AddressLink } from '../address-link.tsx';
import type { Item } from '../chosen.ts';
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

interface TickBoxProps {
  label: string;
  checked: boolean | 'indeterminate';
  onChange: (withShift?: boolean) => void;
}

/** A checkbox with room round it to hit. */
export function TickBox({ label, checked, onChange }: TickBoxProps): ReactNode {
  return (
    <label className="relative z-1 grid size-9 shrink-0 cursor-pointer place-items-center pointer-coarse:size-11">
      <input
        type="checkbox"
        aria-label={label}
        className="size-4 cursor-pointer accent-accent"
        ref={(input) => {
          if (input) input.indeterminate = checked === 'indeterminate';
        }}
        checked={checked === true}
        onChange={(event) => onChange((event.nativeEvent as Partial<MouseEvent>).shiftKey)}
      />
    </label>
  );
}

export function SelectBox({ item, selection }: { item: Item; selection: Selection }): ReactNode {
  return (
    <TickBox
      label={`Select ${item.name}`}
      checked={selection.has(item)}
      onChange={(withShift) => selection.toggle(item, withShift)}
    />
  );
}
