import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ListedFolder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { readPreference } from '../../../../ui/index.ts';
import { useWorkspaceList } from '../../../api/index.ts';
import { useAddress } from '../address.ts';
import { ACCESS_LABELS, CATEGORY_LABELS, oneOf, SOURCE_LABELS } from '../labels.ts';
import { useLibrary } from '../library-context.ts';
import { SORTS, type SortName } from './sorts.ts';

export interface Listing {
  files: UseInfiniteQueryResult<FileRecord[]>;
  /** Undefined when this view shows no folders. */
  folders: UseInfiniteQueryResult<ListedFolder[]> | undefined;
  sortName: SortName;
  layout: 'list' | 'grid';
  /** Its files come from all over the project. */
  isFlat: boolean;
  filterCount: number;
}

export function useListing(): Listing {
  const { id: projectId } = useLibrary().project;
  const [address] = useAddress();
  const { folderId, q } = address;
  const access = oneOf(ACCESS_LABELS, address.access);
  const filters = {
    category: oneOf(CATEGORY_LABELS, address.category),
    uploadedVia: oneOf(SOURCE_LABELS, address.source),
    isPublic: access && String(access === 'public'),
  };
  const filterCount = Object.values(filters).filter(Boolean).length;
  const isFlat = Boolean(q) || address.view === 'all';
  const sortName = oneOf(SORTS, address.sort) ?? 'newest';
  const { sort, order } = SORTS[sortName];

  const place = isFlat ? { q } : { folderId: folderId ?? 'root' };
  const files = useWorkspaceList<FileRecord>(
    '/files',
    { projectId, ...place, ...filters, sort, order },
    { keepPrevious: true },
  );
  const hasFolders = filterCount === 0 && (Boolean(q) || !isFlat);
  const folders = useWorkspaceList<ListedFolder>(
    '/folders',
    q ? { projectId, q, limit: 5 } : { projectId, parentId: folderId },
    {
      enabled: hasFolders,
      keepPrevious: true,
    },
  );
  const layout = (address.layout ?? readPreference('files-layout')) === 'grid' ? 'grid' : 'list';
  return { files, folders: hasFolders ? folders : undefined, sortName, layout, isFlat, filterCount };
}
