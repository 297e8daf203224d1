import { ArrowDown, ArrowUp, Folder as FolderIcon, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { Badge, cx, formatBytes, formatRelative, Time } from '../../../../ui/index.ts';
import { useAddress } from '../address.ts';
import { useLibrary } from '../library-context.ts';
import { PartlyScannedMark } from '../partly-scanned.tsx';
import { folderPathOf, parentOf } from '../paths.ts';
import { DROP_TARGET_CLASS, dragProps, useFolderDrop } from './drag-and-drop.ts';
import { FilePicture } from './file-picture.tsx';
import { FileMenu, FolderMenu } from './item-menus.tsx';
import { FileLink, FolderLink, type ItemsProps, SelectBox, TickBox } from './item-parts.tsx';
import { SORTS, type SortName } from './sorts.ts';

const ROW = 'relative h-13 hover:bg-canvas';
const DETAIL = 'px-3 whitespace-nowrap text-muted max-md:hidden';

export function FileTable({ listing, folders, files, selection, moreFolders }: ItemsProps): ReactNode {
  const current = listing.sortName;
  return (
    <table aria-label="Files" className="w-full table-fixed text-left">
      <thead className="border-b bg-canvas text-xs text-muted">
        <tr className="h-9">
          <td className="w-11 pl-2 pointer-coarse:pl-0">
            <TickBox
              label="Select all"
              checked={selection.allShown}
              onChange={selection.allShown === true ? selection.clear : selection.selectShown}
            />
          </td>
          <SortHeading label="Name" sorts={['name', 'name-reversed']} current={current} />
          <SortHeading
            label="Size"
            sorts={['largest', 'smallest']}
            current={current}
            className="w-24 px-3 text-right max-md:hidden"
          />
          <SortHeading
            label="Uploaded"
            sorts={['newest', 'oldest']}
            current={current}
            className="w-34 px-3 max-md:hidden"
          />
          <th scope="col" className="w-12">
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody className="divide-y">
        {folders.map((folder) => (
          <FolderRow key={folder.id} folder={folder} selection={selection} showPlace={listing.isFlat} />
        ))}
        {moreFolders && (
          <tr>
            <td />
            <td className="py-2">{moreFolders}</td>
          </tr>
        )}
        {files.map((file) => (
          <FileRow key={file.id} file={file} selection={selection} showPlace={listing.isFlat} />
        ))}
      </tbody>
    </table>
  );
}

function SortHeading(props: {
  label: string;
  sorts: [SortName, SortName];
  current: SortName;
  className?: string;
}): ReactNode {
  const { label, sorts, current, className } = props;
  const [, go] = useAddress();
  const order = sorts.includes(current) ? SORTS[current].order : undefined;
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown;
  return (
    <th scope="col" aria-sort={order && (order === 'asc' ? 'ascending' : 'descending')} className={className}>
      <button
        type="button"
        className={cx(
          'inline-flex h-6 pointer-coarse:h-11 pointer-coarse:min-w-11 items-center gap-1 rounded font-medium hover:text-ink',
          order && 'text-ink',
        )}
        onClick={() => go({ sort: current === sorts[0] ? sorts[1] : sorts[0] }, { replace: true })}
      >
        {label}
        {order && <Arrow className="size-3" aria-hidden="true" />}
      </button>
    </th>
  );
}

function FolderRow({
  folder,
  selection,
  showPlace,
}: Pick<ItemsProps, 'selection'> & { folder: Folder; showPlace: boolean }): ReactNode {
  const { canManage } = useLibrary();
  return (
    <tr
      data-item={folder.id}
      className={cx(ROW, DROP_TARGET_CLASS, selection.has(folder) && 'bg-accent-soft!')}
      {...useFolderDrop(folder)}
      {...(canManage && dragProps(folder, selection))}
    >
      <td className="pl-2 pointer-coarse:pl-0">
        <SelectBox item={folder} selection={selection} />
      </td>
      <td>
        <div className="flex items-center gap-3">
          <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
            <FolderIcon className="size-4.5 fill-current/20" aria-hidden="true" />
          </span>
          <div className="min-w-0">
            <FolderLink folder={folder} />
            {showPlace && <p className="truncate text-xs text-muted">{parentOf(folder.path)}</p>}
          </div>
        </div>
      </td>
      <td className={DETAIL} />
      <td className={DETAIL} />
      <td className="relative">
        <FolderMenu folder={folder} />
      </td>
    </tr>
  );
}

function FileRow({
  file,
  selection,
  showPlace,
}: Pick<ItemsProps, 'selection'> & { file: FileRecord; showPlace: boolean }): ReactNode {
  const { canManage } = useLibrary();
  return (
    <tr
      data-item={file.id}
      className={cx(ROW, selection.has(file) && 'bg-accent-soft!')}
      {...(canManage && dragProps(file, selection))}
    >
      <td className="pl-2 pointer-coarse:pl-0">
        <SelectBox item={file} selection={selection} />
      </td>
      <td className="py-1.5">
        <div className="flex items-center gap-3">
          <FilePicture file={file} />
          <div className="min-w-0">
            <FileLink file={file} />
            <PartlyScannedMark file={file} />
            {showPlace && <p className="truncate text-xs text-muted">{folderPathOf(file)}</p>}
            <p className="truncate text-xs text-muted md:hidden">
              {formatBytes(file.sizeBytes)} · {formatRelative(file.createdAt)}
            </p>
          </div>
          {file.isPublic && (
            <span className="flex shrink-0">
              <Badge tone="warning" icon={Globe}>
                Public
              </Badge>
            </span>
          )}
        </div>
      </td>
      <td className={cx(DETAIL, 'text-right tabular-nums')}>{formatBytes(file.sizeBytes)}</td>
      <td className={DETAIL}>
        <Time value={file.createdAt} />
      </td>
      <td className="relative">
        <FileMenu file={file} />
      </td>
    </tr>
  );
}
