import { Box, Folder, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { FolderTree, placeClass } from '../browse/folder-tree.tsx';
import { type Chosen, describeChosen, idsOf, sizeOf, updateChosen } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { folderPathOf, joinPath, parentOf, tidyPath } from '../paths.ts';
import { useBulkAction } from './use-bulk-action.tsx';

/** The top of the project has no id, and that of a search result's folder is not known. */
interface Place {
  id?: string;
  path: string;
}

export function MoveDialog({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): ReactNode {
  const { project, trail } = useLibrary();
  const from = [...chosen.files.map(folderPathOf), ...chosen.folders.map(({ path }) => parentOf(path))];
  const [picked, setPicked] = useState<Place>(
    trail.find(({ path }) => path === from[0]) ?? { path: from[0] ?? '' },
  );
  const [typed, setTyped] = useState(picked.path);
  // A folder that exists is named exactly as it is, even with spaces round its name.
  const kept: Place = `${typed}/`.startsWith(`${picked.path}/`) ? picked : { path: '' };
  const rest = tidyPath(typed.slice(kept.path.length));
  const path = joinPath(kept.path, rest);
  // By its id, so that it is found even if somebody renames it meanwhile.
  const destination = kept.id ? { belowId: kept.id, folderPath: rest } : { folderPath: path };
  const isIntoItself = chosen.folders.some((folder) => `${path}/`.startsWith(`${folder.path}/`));
  const [move, progress] = useBulkAction(chosen, 'Moved', (api, onProgress) =>
    updateChosen(api, chosen, destination, onProgress),
  );
  const choice = (Icon: LucideIcon, name: string, place: Place): ReactNode => (
    <button
      type="button"
      aria-pressed={place.path === path}
      className={placeClass(place.path === path)}
      onClick={() => {
        setPicked(place);
        setTyped(place.path);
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
        <div className="flex">{choice(Box, project.name, { path: '' })}</div>
        <FolderTree
          withoutIds={idsOf(chosen.folders)}
          row={(folder) => choice(Folder, folder.name, folder)}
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
