import { Download, FileArchive, FolderInput, Globe, Link2, Lock, Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { Menu, MenuItem, MenuSeparator } from '../../../../ui/index.ts';
import { type Task, useLibrary } from '../library-context.ts';
import { useFileActions } from '../use-file-actions.ts';

function ChangeItems(props: { rename: Task; move: Task; remove: Task; children?: ReactNode }): ReactNode {
  const { canManage, start } = useLibrary();
  if (!canManage) return null;
  return (
    <>
      <MenuSeparator />
      <MenuItem icon={Pencil} onSelect={() => start(props.rename)}>
        Rename
      </MenuItem>
      <MenuItem icon={FolderInput} onSelect={() => start(props.move)}>
        Move
      </MenuItem>
      {props.children}
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => start(props.remove)}>
        Delete
      </MenuItem>
    </>
  );
}

export function FileMenu({ file }: { file: FileRecord }): ReactNode {
  const { download, copyLink, setPublic } = useFileActions();
  const files = [file];
  return (
    <Menu label={`Actions for ${file.name}`}>
      <MenuItem icon={Download} onSelect={() => download(file)}>
        Download
      </MenuItem>
      <MenuItem icon={Link2} onSelect={() => copyLink(file)}>
        Copy link
      </MenuItem>
      <ChangeItems
        rename={{ kind: 'rename-file', file }}
        move={{ kind: 'move-files', files }}
        remove={{ kind: 'delete-files', files }}
      >
        <MenuItem icon={file.isPublic ? Lock : Globe} onSelect={() => setPublic(files, !file.isPublic)}>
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
      <ChangeItems
        rename={{ kind: 'rename-folder', folder }}
        move={{ kind: 'move-folder', folder }}
        remove={{ kind: 'delete-folder', folder }}
      />
    </Menu>
  );
}
