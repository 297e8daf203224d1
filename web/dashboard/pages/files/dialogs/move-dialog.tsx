import { Box, Folder, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { type Api, useWorkspaceMutation } from '../../../api/index.ts';
import { FolderTree, placeClass } from '../browse/folder-tree.tsx';
import { useLibrary } from '../library-context.ts';

interface MoveDialogProps {
  subject: string;
  /** The paths of the folders that it is in now. */
  from: string[];
  withoutId?: string;
  save: (api: Api, path: string) => Promise<unknown>;
  onClose: () => void;
}

export function MoveDialog({ subject, from, withoutId, save, onClose }: MoveDialogProps): ReactNode {
  const { project } = useLibrary();
  const [path, setPath] = useState(from[0] ?? '');
  const move = useWorkspaceMutation(save, { success: `Moved ${subject}`, onSuccess: onClose });
  const choice = (Icon: LucideIcon, name: string, value: string): ReactNode => (
    <button
      type="button"
      aria-pressed={value === path}
      className={placeClass(value === path)}
      onClick={() => setPath(value)}
    >
      <Icon aria-hidden="true" />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <FormDialog
      title={`Move ${subject}`}
      submitLabel="Move"
      submitDisabled={from.every((current) => current === path)}
      pending={move.isPending}
      error={move.error}
      onSubmit={() => move.mutate(path)}
      onClose={onClose}
    >
      <div className="h-64 space-y-px overflow-y-auto rounded-lg border p-1.5">
        <div className="flex">{choice(Box, project.name, '')}</div>
        <FolderTree withoutId={withoutId} row={(folder) => choice(Folder, folder.name, folder.path)} />
      </div>
      <TextField
        label="Destination"
        name={withoutId ? 'parentPath' : 'folderPath'}
        autoComplete="off"
        placeholder="The top of the project"
        hint="Pick a folder, or type a path to create one."
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  );
}
