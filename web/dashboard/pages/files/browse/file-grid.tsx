import { Folder as FolderIcon, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import { Badge, cx, formatBytes } from '../../../../ui/index.ts';
import { useLibrary } from '../library-context.ts';
import { PartlyScannedMark } from '../partly-scanned.tsx';
import { DROP_TARGET_CLASS, dragProps, useFolderDrop } from './drag-and-drop.ts';
import { FilePicture } from './file-picture.tsx';
import { FileMenu, FolderMenu } from './item-menus.tsx';
import { FileLink, FolderLink, type ItemsProps, SelectBox } from './item-parts.tsx';

const GRID = 'grid gap-3 empty:hidden';
const TILE = 'group relative overflow-clip rounded-xl border hover:border-line-strong hover:shadow-card';

export function FileGrid({ folders, files, selection, moreFolders }: ItemsProps): ReactNode {
  const { canManage } = useLibrary();
  return (
    <div className="flex flex-col gap-4 p-3 sm:p-4">
      <ul aria-label="Folders" className={cx(GRID, 'grid-cols-[repeat(auto-fill,minmax(13rem,1fr))]')}>
        {folders.map((folder) => (
          <FolderTile key={folder.id} folder={folder} selection={selection} />
        ))}
      </ul>
      {moreFolders && <div>{moreFolders}</div>}
      <ul aria-label="Files" className={cx(GRID, 'grid-cols-[repeat(auto-fill,minmax(9rem,1fr))]')}>
        {files.map((file) => (
          <li
            key={file.id}
            data-item={file.id}
            className={cx(TILE, selection.has(file) && 'border-accent! ring-1 ring-accent')}
            {...(canManage && dragProps(file, selection))}
          >
            <FilePicture file={file} large />
            <div
              className={cx(
                'absolute top-0.5 left-0.5 z-1',
                selection.size === 0 &&
                  'group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0',
              )}
            >
              <SelectBox item={file} selection={selection} />
            </div>
            {file.isPublic && (
              <span className="absolute top-2 right-2 flex">
                <Badge tone="warning" icon={Globe}>
                  Public
                </Badge>
              </span>
            )}
            <div className="flex items-center border-t py-2 pr-1 pl-3">
              <div className="min-w-0 flex-1">
                <FileLink file={file} />
                <p className="text-xs text-muted">{formatBytes(file.sizeBytes)}</p>
                <PartlyScannedMark file={file} />
              </div>
              <span className="relative flex">
                <FileMenu file={file} />
              </span>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function FolderTile({ folder, selection }: Pick<ItemsProps, 'selection'> & { folder: Folder }): ReactNode {
  const { canManage } = useLibrary();
  return (
    <li
      data-item={folder.id}
      className={cx(
        TILE,
        DROP_TARGET_CLASS,
        'flex items-center gap-1.5 bg-canvas px-1 py-1',
        selection.has(folder) && 'border-accent! ring-1 ring-accent',
      )}
      {...(canManage && dragProps(folder, selection))}
      {...useFolderDrop(folder)}
    >
      <SelectBox item={folder} selection={selection} />
      <FolderIcon className="fill-current/20 text-accent" aria-hidden="true" />
      <div className="min-w-0 flex-1">
        <FolderLink folder={folder} />
      </div>
      <span className="relative flex">
        <FolderMenu folder={folder} />
      </span>
    </li>
  );
}
