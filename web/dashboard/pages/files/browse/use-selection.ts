import { useRef, useState } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { idsOf } from '../use-file-actions.ts';

export interface Selection {
  /** Only files that are on screen, so that nothing unseen is ever acted on. */
  files: FileRecord[];
  all: boolean | 'indeterminate';
  has: (file: FileRecord) => boolean;
  /** With `range`, also the files between this one and the last one toggled. */
  toggle: (file: FileRecord, range?: boolean) => void;
  setAll: (selected: boolean) => void;
}

export function useSelection(shown: FileRecord[]): Selection {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef<string>(undefined);
  const files = shown.filter((file) => ids.has(file.id));
  return {
    files,
    all: files.length > 0 && (files.length === shown.length || 'indeterminate'),
    has: (file) => ids.has(file.id),
    toggle(file, range) {
      const to = shown.indexOf(file);
      const from = range ? shown.findIndex(({ id }) => id === anchor.current) : -1;
      const touched = idsOf(from < 0 ? [file] : shown.slice(Math.min(from, to), Math.max(from, to) + 1));
      const others = idsOf(files).filter((id) => !touched.includes(id));
      setIds(new Set(ids.has(file.id) ? others : [...others, ...touched]));
      anchor.current = file.id;
    },
    setAll: (selected) => setIds(new Set(selected ? idsOf(shown) : [])),
  };
}
