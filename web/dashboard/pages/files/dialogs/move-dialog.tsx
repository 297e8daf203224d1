import { Box, Folder, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { FolderTree, placeClass } from '../browse/folder-tree.tsx';
import { type Chosen, describeChosen, idsOf, sizeOf, updateChosen } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { folderPathOf, joinPath, parentOf, tidyPath } from '../paths.ts';
import { useBulkAction } from './use-bulk-action.tsx';

export function MoveDialog({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): ReactNode {
  const { project } = useLibrary();
  const from = [...chosen.files.map(folderPathOf), ...chosen.folders.map(({ path }) => parentOf(path))];
  const [picked, setPicked] = useState(from[0] ?? '');
  const [typed, setTyped] = useState(picked);
  // A folder that exists is named exactly as it is, even with spaces round its name.
  const kept = `${typed}/`.startsWith(`${picked}/`) ? picked : '';
  const path = joinPath(kept, tidyPath(typed.slice(kept.length)));
  const isIntoItself = chosen.folders.some((folder) => `${path}/`.startsWith(`${folder.path}/`));
  const [move, progress] = useBulkAction(chosen, 'Moved', (api, onProgress) =>
    updateChosen(api, chosen, { folderPath: path }, onProgress),
  );
  const choice = (Icon: LucideIcon, name: string, value: string): ReactNode => (
    <button
      type="button"
      aria-pressed={value === path}
      className={placeClass(value === path)}
      onClick={() => {
        setPicked(value);
        setTyped(value);
      }}
    >
      <Icon aria-hidden="true" />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <FormDialog
      title={`Move ${describeChosen(chosen)}`}
      submitLabel="Move"
      submitDisabled={
        isIntoItself || (from.length === sizeOf(chosen) && from.every((current) => current === path))
      }
      pending={move.isPending}
      error={move.error}
      onSubmit={() => move.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <div className="h-64 space-y-px overflow-y-auto rounded-lg border p-1.5">
        <div className="flex">{choice(Box, project.name, '')}</div>
        <FolderTree
          withoutIds={idsOf(chosen.folders)}
          row={(folder) => choice(Folder, folder.name, folder.path)}
        />
      </div>
      <TextField
        label="Destination"
        name={chosen.fileIds.length === 0 ? 'parentPath' : 'folderPath'}
        autoComplete="off"
        placeholder="The top of the project"
        hint="Pick a folder, or type a path to create one."
        error={isIntoItself ? 'A folder cannot be moved into itself.' : undefined}
        value={typed}
        onChange={setTyped}
      />
      {progress}
    </FormDialog>
  );
}
