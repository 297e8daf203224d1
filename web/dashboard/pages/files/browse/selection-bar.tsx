import { Download, FolderInput, Globe, Lock, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_SELECTION } from '../../../../../src/contract/dashboard/limits.ts';
import { Button, formatCount, IconButton, Menu, MenuItem, plural } from '../../../../ui/index.ts';
import { idsOf } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { useFileActions } from '../use-file-actions.ts';
import type { Selection } from './use-selection.ts';

export function SelectionBar({ selection, total }: { selection: Selection; total?: number }): ReactNode {
  const { canManage, start } = useLibrary();
  const { download, downloadZip, setPublic } = useFileActions();
  const { chosen, size } = selection;
  if (size === 0) return null;
  const { fileIds, folders } = chosen;
  const onlyFileId = size === 1 ? fileIds[0] : undefined;
  const most = Math.min(total ?? 0, MAX_SELECTION);
  const files = plural(fileIds.length, 'file');
  return (
    <section
      aria-label="Selection"
      className="flex flex-wrap content-center items-center gap-2 border-b bg-surface px-2.5 py-1.5"
    >
      <div className="flex flex-1 items-center gap-1.5 max-sm:basis-full">
        <IconButton icon={X} label="Clear the selection" onClick={selection.clear} />
        <p role="status" className="font-medium whitespace-nowrap">
          {formatCount(size)} {total !== undefined && `of ${formatCount(Math.max(size, total))} `}selected
        </p>
        {size < most && (
          <Button
            size="sm"
            variant="ghost"
            className="text-accent!"
            loading={selection.isSelectingAll}
            onClick={selection.selectAll}
          >
            Select {most === total ? 'all' : 'the first'} {formatCount(most)}
          </Button>
        )}
      </div>
      <Button
        size="sm"
        icon={Download}
        onClick={() =>
          onlyFileId ? download({ id: onlyFileId }) : downloadZip({ fileIds, folderIds: idsOf(folders) })
        }
      >
        <span className="max-sm:sr-only">{onlyFileId ? 'Download' : 'Download ZIP'}</span>
      </Button>
      {canManage && (
        <>
          <Button size="sm" icon={FolderInput} onClick={() => start({ kind: 'move', chosen })}>
            Move
          </Button>
          <Button
            size="sm"
            icon={Trash2}
            className="text-danger!"
            onClick={() => start({ kind: 'delete', chosen })}
          >
            Delete
          </Button>
          {fileIds.length > 0 && (
            <Menu label="More for the selection">
              <MenuItem icon={Globe} onSelect={() => setPublic(chosen, true)}>
                Make {files} public
              </MenuItem>
              <MenuItem icon={Lock} onSelect={() => setPublic(chosen, false)}>
                Make {files} private
              </MenuItem>
            </Menu>
          )}
        </>
      )}
    </section>
  );
}
