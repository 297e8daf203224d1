import { type ReactNode, useRef } from 'react';
import { RequestError } from '../../../../ui/index.ts';
import type { Api } from '../../../api/index.ts';
import { type Item, isFile } from '../chosen.ts';
import { type Task, useLibrary } from '../library-context.ts';
import { tidyPath } from '../paths.ts';
import { UrlDialog } from '../uploads/url-dialog.tsx';
import { DeleteDialog } from './delete-dialog.tsx';
import { MoveDialog } from './move-dialog.tsx';
import { NameDialog } from './name-dialog.tsx';
import { PublishDialog } from './publish-dialog.tsx';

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
            api.post('/folders', { projectId, belowId: task.parentId, path: tidyPath(name) })
          }
          onClose={onClose}
        />
      );
    case 'upload-url':
      return <UrlDialog target={{ projectId, folderId: task.folderId }} onClose={onClose} />;
    case 'rename':
      return <RenameDialog item={task.item} onClose={onClose} />;
    case 'move':
      return <MoveDialog chosen={task.chosen} onClose={onClose} />;
    case 'publish':
      return <PublishDialog key={task.chosen.fileIds.join()} chosen={task.chosen} onClose={onClose} />;
    case 'delete':
      return <DeleteDialog chosen={task.chosen} onClose={onClose} />;
  }
}

function RenameDialog({ item, onClose }: { item: Item; onClose: () => void }): ReactNode {
  const kind = isFile(item) ? 'file' : 'folder';
  const seen = useRef(item.name);
  const save = (api: Api, name: string): Promise<unknown> =>
    api.patch(`/${kind}s/${item.id}`, { name, expected: { name: seen.current } }).catch((error: unknown) => {
      if (!(error instanceof RequestError && error.current)) throw error;
      seen.current = (error.current as Item).name;
      throw new RequestError(
        `Somebody else has just renamed it to “${seen.current}”. Choose Rename again to replace that name with yours.`,
        409,
      );
    });
  return (
    <NameDialog
      title={`Rename ${kind}`}
      submitLabel="Rename"
      name={item.name}
      keepsExtension={kind === 'file'}
      save={save}
      onClose={onClose}
    />
  );
}
