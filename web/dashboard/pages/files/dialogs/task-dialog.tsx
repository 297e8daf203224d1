import type { ReactNode } from 'react';
import type { Folder } from '../../../../../src/contract/dashboard/files.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { ConfirmDialog, plural } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { PROJECT_TOP, useAddress } from '../address.ts';
import { type Task, useLibrary } from '../library-context.ts';
import { folderPathOf, joinPath, parentOf } from '../paths.ts';
import { idsOf, postInBatches } from '../use-file-actions.ts';
import { MoveDialog } from './move-dialog.tsx';
import { NameDialog } from './name-dialog.tsx';

function describe(files: FileRecord[]): string {
  return files.length === 1 ? `“${files[0]?.name}”` : plural(files.length, 'file');
}

export function TaskDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const { id: projectId } = useLibrary().project;
  switch (task.kind) {
    case 'new-folder':
      return (
        <NameDialog
          title="New folder"
          submitLabel="Create"
          field="path"
          save={(api, name) => api.post('/folders', { projectId, path: joinPath(task.parentPath, name) })}
          onClose={onClose}
        />
      );
    case 'rename-file':
      return (
        <NameDialog
          title="Rename file"
          submitLabel="Rename"
          name={task.file.name}
          keepsExtension
          save={(api, name) => api.patch(`/files/${task.file.id}`, { name })}
          onClose={onClose}
        />
      );
    case 'rename-folder':
      return (
        <NameDialog
          title="Rename folder"
          submitLabel="Rename"
          name={task.folder.name}
          save={(api, name) => api.patch(`/folders/${task.folder.id}`, { name })}
          onClose={onClose}
        />
      );
    case 'move-files':
      return (
        <MoveDialog
          subject={describe(task.files)}
          from={task.files.map(folderPathOf)}
          save={(api, folderPath) =>
            postInBatches(api, '/files/bulk-update', idsOf(task.files), { folderPath })
          }
          onClose={onClose}
        />
      );
    case 'move-folder':
      return (
        <MoveDialog
          subject={`“${task.folder.name}”`}
          from={[parentOf(task.folder.path)]}
          withoutId={task.folder.id}
          save={(api, parentPath) => api.patch(`/folders/${task.folder.id}`, { parentPath })}
          onClose={onClose}
        />
      );
    case 'delete-files':
      return <DeleteFiles files={task.files} onClose={onClose} />;
    case 'delete-folder':
      return <DeleteFolder folder={task.folder} onClose={onClose} />;
  }
}

function DeleteFiles({ files, onClose }: { files: FileRecord[]; onClose: () => void }): ReactNode {
  const [{ fileId }, go] = useAddress();
  const remove = useWorkspaceMutation((api) => postInBatches(api, '/files/bulk-delete', idsOf(files)), {
    success: `Deleted ${plural(files.length, 'file')}`,
    onSuccess: () => fileId && go({ fileId: undefined }, { replace: true }),
  });
  return (
    <ConfirmDialog
      title={`Delete ${describe(files)}?`}
      description={`Every link to ${files.length === 1 ? 'it' : 'them'} stops working at once. This cannot be undone.`}
      confirmLabel="Delete"
      onConfirm={remove.mutateAsync}
      onClose={onClose}
    />
  );
}

function DeleteFolder({ folder, onClose }: { folder: Folder; onClose: () => void }): ReactNode {
  const { trail } = useLibrary();
  const [, go] = useAddress();
  const remove = useWorkspaceMutation((api) => api.delete(`/folders/${folder.id}`), {
    success: 'Folder deleted',
    onSuccess() {
      if (trail.some(({ id }) => id === folder.id))
        go({ ...PROJECT_TOP, folderId: folder.parentId ?? undefined }, { replace: true });
    },
  });
  return (
    <ConfirmDialog
      title={`Delete “${folder.name}”?`}
      description="Every file and folder inside is deleted too, and their links stop working. This cannot be undone."
      confirmLabel="Delete folder"
      typeToConfirm="delete"
      onConfirm={remove.mutateAsync}
      onClose={onClose}
    />
  );
}
