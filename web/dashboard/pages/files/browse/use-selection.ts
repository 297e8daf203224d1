import { useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import { MAX_SELECTION } from '../../../../../src/contract/dashboard/limits.ts';
import type { Page } from '../../../../../src/contract/schemas/common.ts';
import { toast } from '../../../../ui/index.ts';
import { type Api, useWorkspace } from '../../../api/index.ts';
import { type Chosen, type Item, idsOf, sizeOf } from '../chosen.ts';
import type { Listing } from './use-listing.ts';

export interface Selection {
  chosen: Chosen;
  size: number;
  /** The folders and files that are loaded, in their order. */
  shown: Item[];
  allShown: boolean | 'indeterminate';
  has: (item: Item) => boolean;
  /** With `range`, also the items between this one and the last one toggled. */
  toggle: (item: Item, range?: boolean) => void;
  selectShown: () => void;
  /** Also what is not loaded. A file that arrives afterwards is not selected. */
  selectAll: () => void;
  isSelectingAll: boolean;
  clear: () => void;
}

const NONE: ReadonlySet<string> = new Set();

async function readWholeView(api: Api, params: Listing['params']): Promise<Omit<Chosen, 'files'>> {
  const folders: Folder[] = [];
  for (let cursor = params.folders ? '' : null; cursor !== null && folders.length < MAX_SELECTION; ) {
    const page: Page<Folder> = await api.get('/folders', { ...params.folders, limit: 200, cursor });
    folders.push(...page.items);
    cursor = page.nextCursor;
  }
  const { fileIds } = await api.get<{ fileIds: string[] }>('/files/ids', params.files);
  return { folders, fileIds };
}

export function useSelection({ files: fileList, folders: folderList, params }: Listing): Selection {
  const { id: workspaceId, api } = useWorkspace();
  const view = JSON.stringify(params);
  const [ticked, setTicked] = useState({ view, ids: NONE, isPastShown: false });
  const { ids, isPastShown } = ticked.view === view ? ticked : { ids: NONE, isPastShown: false };
  const anchor = useRef<string>(undefined);
  // Read again with the lists, so that what was deleted or moved away leaves the selection.
  const whole = useQuery({
    queryKey: [workspaceId, '/files/ids', view],
    queryFn: () => readWholeView(api, params),
    enabled: isPastShown,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

  const [files, folders] = [fileList.data ?? [], folderList?.data ?? []];
  const shown: Item[] = [...folders, ...files];
  const inView = (isPastShown && whole.data) || { folders, fileIds: idsOf(files) };
  const has = ({ id }: Item): boolean => ids.has(id);
  const chosen = {
    fileIds: inView.fileIds.filter((id) => ids.has(id)),
    files: files.filter(has),
    folders: inView.folders.filter(has),
  };
  const size = sizeOf(chosen);
  const select = (wanted: string[], isPastShown = false): void =>
    setTicked({ view, ids: new Set(wanted.slice(0, MAX_SELECTION)), isPastShown });
  return {
    chosen,
    size,
    shown,
    allShown: size > 0 && (shown.every(has) || 'indeterminate'),
    has,
    toggle(item, range) {
      const to = shown.indexOf(item);
      const from = range ? shown.findIndex(({ id }) => id === anchor.current) : -1;
      const touched = idsOf(from < 0 ? [item] : shown.slice(Math.min(from, to), Math.max(from, to) + 1));
      const others = [...idsOf(chosen.folders), ...chosen.fileIds].filter((id) => !touched.includes(id));
      select(has(item) ? others : [...others, ...touched], isPastShown && others.length > 0);
      anchor.current = item.id;
    },
    selectShown: () => select(idsOf(shown)),
    async selectAll() {
      const { data, error } = await whole.refetch();
      if (error) toast.error(error);
      else if (data) select([...idsOf(data.folders), ...data.fileIds], true);
    },
    isSelectingAll: whole.isFetching && !isPastShown,
    clear: () => select([]),
  };
}
