import type { ReactNode } from 'react';
import { isFile } from '../chosen.ts';
import { type Task, useLibrary } from '../library-context.ts';
import { joinPath, tidyPath } from '../paths.ts';
import { DeleteDialog } from './delete-dialog.tsx';
import { MoveDialog } from './move-dialog.tsx';
import { NameDialog } from './name-dialog.tsx';

export function TaskDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const { id: projectId } = useLibrary().project;
  switch (task.kind) {
    case 'new-folder':
      return (
        <NameDialog
          title="New folder"
          submitLabel="Create"
          field="path"
          save={(api, name) =>
            api.post('/folders', { projectId, path: joinPath(task.parentPath, tidyPath(name)) })
          }
          onClose={onClose}
        />
      );
    case 'rename': {
      const kind = isFile(task.item) ? 'file' : 'folder';
      return (
        <NameDialog
          title={`Rename ${kind}`}
          submitLabel="Rename"
          name={task.item.name}
          keepsExtension={kind === 'file'}
          save={(api, name) => api.patch(`/${kind}s/${task.item.id}`, { name })}
          onClose={onClose}
        />
      );
    }
    case 'move':
      return <MoveDialog chosen={task.chosen} onClose={onClose} />;
    case 'delete':
      return <DeleteDialog chosen={task.chosen} onClose={onClose} />;
  }
}
