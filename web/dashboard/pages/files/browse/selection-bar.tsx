import { Download, FolderInput, Globe, ListChecks, Lock, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, formatCount, IconButton, Menu, MenuItem } from '../../../../ui/index.ts';
import { useLibrary } from '../library-context.ts';
import { idsOf, useFileActions } from '../use-file-actions.ts';
import type { Selection } from './use-selection.ts';

const LABEL = 'max-sm:sr-only';

export function SelectionBar({ selection }: { selection: Selection }): ReactNode {
  const { canManage, start } = useLibrary();
  const { download, downloadZip, setPublic } = useFileActions();
  const { files } = selection;
  const [first] = files;
  if (!first) return null;
  return (
    <section aria-label="Selection" className="flex items-center gap-1.5 border-b bg-surface px-2.5 sm:gap-2">
      <IconButton icon={X} label="Clear the selection" onClick={() => selection.setAll(false)} />
      <p role="status" className="flex-1 font-medium whitespace-nowrap">
        {formatCount(files.length)} selected
      </p>
      <Button
        size="sm"
        icon={Download}
        onClick={() => (files.length > 1 ? downloadZip({ fileIds: idsOf(files) }) : download(first))}
      >
        <span className={LABEL}>{files.length > 1 ? 'Download ZIP' : 'Download'}</span>
      </Button>
      {canManage && (
        <>
          <Button size="sm" icon={FolderInput} onClick={() => start({ kind: 'move-files', files })}>
            <span className={LABEL}>Move</span>
          </Button>
          <Button
            size="sm"
            icon={Trash2}
            className="text-danger!"
            onClick={() => start({ kind: 'delete-files', files })}
          >
            <span className={LABEL}>Delete</span>
          </Button>
        </>
      )}
      <Menu label="More for the selection">
        <MenuItem icon={ListChecks} disabled={selection.all === true} onSelect={() => selection.setAll(true)}>
          Select all shown
        </MenuItem>
        {canManage && (
          <>
            <MenuItem icon={Globe} onSelect={() => setPublic(files, true)}>
              Make public
            </MenuItem>
            <MenuItem icon={Lock} onSelect={() => setPublic(files, false)}>
              Make private
            </MenuItem>
          </>
        )}
      </Menu>
    </section>
  );
}
