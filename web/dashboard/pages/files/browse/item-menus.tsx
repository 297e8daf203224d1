import { Download, FileArchive, FolderInput, Globe, Link2, Lock, Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { Menu, MenuItem, MenuSeparator } from '../../../../ui/index.ts';
import { type Item, only } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { useFileActions } from '../use-file-actions.ts';

function ChangeItems({ item, children }: { item: Item; children?: ReactNode }): ReactNode {
  const { canManage, start } = useLibrary();
  if (!canManage) return null;
  return (
    <>
      <MenuSeparator />
      <MenuItem icon={Pencil} onSelect={() => start({ kind: 'rename', item })}>
        Rename
      </MenuItem>
      <MenuItem icon={FolderInput} onSelect={() => start({ kind: 'move', chosen: only(item) })}>
        Move
      </MenuItem>
      {children}
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => start({ kind: 'delete', chosen: only(item) })}>
        Delete
      </MenuItem>
    </>
  );
}

export function FileMenu({ file }: { file: FileRecord }): ReactNode {
  const { download, copyLink, setPublic } = useFileActions();
  return (
    <Menu label={`Actions for ${file.name}`}>
      <MenuItem icon={Download} onSelect={() => download(file)}>
        Download
      </MenuItem>
      <MenuItem icon={Link2} onSelect={() => copyLink(file)}>
        Copy link
      </MenuItem>
      <ChangeItems item={file}>
        <MenuItem icon={file.isPublic ? Lock : Globe} onSelect={() => setPublic(only(file), !file.isPublic)}>
          {file.isPublic ? 'Make private' : 'Make public'}
        </MenuItem>
      </ChangeItems>
    </Menu>
  );
}

export function FolderMenu({ folder, label }: { folder: Folder; label?: string }): ReactNode {
  const { downloadZip } = useFileActions();
  return (
    <Menu label={label ?? `Actions for ${folder.name}`}>
      <MenuItem icon={FileArchive} onSelect={() => downloadZip({ folderId: folder.id })}>
        Download as ZIP
      </MenuItem>
      <ChangeItems item={folder} />
    </Menu>
  );
}
