import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Folder, ListedFolder } from '../../../../../src/contract/dashboard/files.ts';
import { cx, Spinner } from '../../../../ui/index.ts';
import { useWorkspaceList } from '../../../api/index.ts';
import { useLibrary } from '../library-context.ts';

const PLACE_CLASS =
  'flex h-8 pointer-coarse:h-11 min-w-0 flex-1 items-center gap-2 rounded-lg px-2 text-left -outline-offset-2';

export function placeClass(isCurrent: boolean): string {
  return cx(PLACE_CLASS, isCurrent ? 'bg-accent-soft font-medium text-accent' : 'hover:bg-ink/6');
}

function useSubfolders(
  parentId: string | undefined,
  enabled = true,
): ReturnType<typeof useWorkspaceList<ListedFolder>> {
  return useWorkspaceList('/folders', { projectId: useLibrary().project.id, parentId }, { enabled });
}

interface FolderTreeProps {
  parentId?: string;
  /** The link or button of one folder. */
  row: (folder: Folder) => ReactNode;
  /** Left out, with all inside them. */
  withoutIds?: string[];
}

/** Loads each level as it is opened. The way to the open folder starts open. */
export function FolderTree(props: FolderTreeProps): ReactNode {
  const folders = useSubfolders(props.parentId);
  const more = cx(PLACE_CLASS, 'ml-6 text-muted hover:text-ink');
  return (
    <ul className={cx('space-y-px', props.parentId && 'ml-3')}>
      {folders.data?.map(
        (folder) =>
          !props.withoutIds?.includes(folder.id) && <Branch key={folder.id} {...props} folder={folder} />,
      )}
      {folders.isPending && props.parentId && (
        <li className={more}>
          <Spinner /> Loading
        </li>
      )}
      {(folders.hasNextPage || folders.isError) && (
        <li>
          <button
            type="button"
            className={more}
            onClick={() => (folders.data ? folders.fetchNextPage() : folders.refetch())}
          >
            {folders.isError ? 'Load folders again' : 'More folders'}
          </button>
        </li>
      )}
    </ul>
  );
}

function Branch({ folder, ...tree }: FolderTreeProps & { folder: ListedFolder }): ReactNode {
  const isOnTrail = useLibrary().trail.some(({ id }) => id === folder.id);
  const [isOpen, setOpen] = useState(isOnTrail);
  useEffect(() => {
    if (isOnTrail) setOpen(true);
  }, [isOnTrail]);
  return (
    <li>
      <div className="flex items-center">
        {folder.hasSubfolders ? (
          <button
            type="button"
            aria-label={`Folders in ${folder.name}`}
            aria-expanded={isOpen}
            className="grid h-8 w-6 pointer-coarse:size-11 shrink-0 place-items-center rounded-md text-muted -outline-offset-2 hover:text-ink"
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight className={cx('size-3.5', isOpen && 'rotate-90')} aria-hidden="true" />
          </button>
        ) : (
          <span className="w-6 shrink-0 pointer-coarse:w-11" />
        )}
        {tree.row(folder)}
      </div>
      {isOpen && folder.hasSubfolders && <FolderTree {...tree} parentId={folder.id} />}
    </li>
  );
}
