import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ListedFolder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { readPreference } from '../../../../ui/index.ts';
import type { QueryParams } from '../../../api/client.ts';
import { useWorkspaceList, useWorkspaceQuery } from '../../../api/index.ts';
import { useAddress } from '../address.ts';
import { ACCESS_LABELS, CATEGORY_LABELS, oneOf, SOURCE_LABELS } from '../labels.ts';
import { useLibrary } from '../library-context.ts';
import { pairIn } from './metadata-filter.tsx';
import { SORTS, type SortName } from './sorts.ts';

export interface Listing {
  files: UseInfiniteQueryResult<FileRecord[]>;
  /** Undefined when this view shows no folders. */
  folders: UseInfiniteQueryResult<ListedFolder[]> | undefined;
  /** What the lists are asked for, apart from their pages. */
  params: { files: QueryParams; folders?: QueryParams };
  /** Files and folders, loaded or not. Undefined while they are being counted. */
  total: number | undefined;
  sortName: SortName;
  layout: 'list' | 'grid';
  /** Its files come from all over the project. */
  isFlat: boolean;
  filterCount: number;
}

/** The length of a list. The server is asked only when some of it is not loaded. */
function useTotal(
  path: string,
  params: QueryParams,
  list?: UseInfiniteQueryResult<unknown[]>,
): number | undefined {
  const enabled = Boolean(list?.hasNextPage);
  const counted = useWorkspaceQuery<{ count: number }>(`${path}/count`, params, { enabled });
  return enabled ? counted.data?.count : (list?.data?.length ?? 0);
}

export function useListing(): Listing {
  const { id: projectId } = useLibrary().project;
  const [address] = useAddress();
  const { folderId, q } = address;
  const access = oneOf(ACCESS_LABELS, address.access);
  const pair = pairIn(address);
  const filters = {
    category: oneOf(CATEGORY_LABELS, address.category),
    uploadedVia: oneOf(SOURCE_LABELS, address.source),
    isPublic: access && String(access === 'public'),
    ...(pair && { [`metadata.${pair.key}`]: pair.value }),
  };
  const filterCount = Object.values(filters).filter(Boolean).length;
  const isFlat = Boolean(q) || address.view === 'all';
  const sortName = oneOf(SORTS, address.sort) ?? 'newest';
  const { sort, order } = SORTS[sortName];

  const place = isFlat ? { q } : { folderId: folderId ?? 'root' };
  const fileParams = { projectId, ...place, ...filters, sort, order };
  const files = useWorkspaceList<FileRecord>('/files', fileParams, { keepPrevious: true });
  const hasFolders = filterCount === 0 && (Boolean(q) || !isFlat);
  const folderParams = {
    projectId,
    ...(q ? { q, limit: 5 } : { parentId: folderId }),
    order: sort === 'name' ? order : 'asc',
  };
  const folderList = useWorkspaceList<ListedFolder>('/folders', folderParams, {
    enabled: hasFolders,
    keepPrevious: true,
  });
  const folders = hasFolders ? folderList : undefined;
  const fileTotal = useTotal('/files', fileParams, files);
  const folderTotal = useTotal('/folders', folderParams, folders);
  return {
    files,
    folders,
    params: { files: fileParams, folders: folders && folderParams },
    total: fileTotal === undefined || folderTotal === undefined ? undefined : fileTotal + folderTotal,
    sortName,
    layout: (address.layout ?? readPreference('files-layout')) === 'grid' ? 'grid' : 'list',
    isFlat,
    filterCount,
  };
}
