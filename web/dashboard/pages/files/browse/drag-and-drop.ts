import { type DragEvent, type HTMLAttributes, useState } from 'react';
import { fromDrop, holdsFiles } from '../../../../../sdk/src/browser/picked-files.ts';
import { type Chosen, type Item, only, sizeOf } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { useUploadTo } from '../uploads/use-upload-to.ts';
import { useFileActions } from '../use-file-actions.ts';
import type { Selection } from './use-selection.ts';

const CHOSEN = 'application/x-stowage-items';

export const DROP_TARGET_CLASS =
  'data-over:bg-accent-soft data-over:outline-2 data-over:-outline-offset-2 data-over:outline-accent';

/** A folder, or without an id, the top of the project. */
export interface DropPlace {
  id?: string;
}

type DropProps = HTMLAttributes<HTMLElement> & { 'data-over'?: true };

/** Dragging a selected item drags the whole selection. */
export function dragProps(item: Item, selection: Selection): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      dataTransfer.setData(
        CHOSEN,
        JSON.stringify({ ...(selection.has(item) ? selection.chosen : only(item)), files: [] }),
      );
      dataTransfer.effectAllowed = 'move';
    },
  };
}

/** Lets a folder take stored files and folders, which move, and files from the computer, which upload. */
export function useFolderDrop(place: DropPlace | undefined): DropProps {
  const { canManage } = useLibrary();
  const { move } = useFileActions();
  const uploadTo = useUploadTo();
  const [isOver, setOver] = useState(false);
  if (place === undefined || !canManage) return {};

  const accepts = ({ dataTransfer }: DragEvent): boolean =>
    holdsFiles(dataTransfer) || dataTransfer.types.includes(CHOSEN);
  return {
    'data-over': isOver || undefined,
    onDragOver(event) {
      if (!accepts(event)) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      if (!accepts(event)) return;
      event.preventDefault();
      const dragged = event.dataTransfer.getData(CHOSEN);
      if (!dragged) return uploadTo(place.id, fromDrop(event.dataTransfer));
      const chosen: Chosen = JSON.parse(dragged);
      chosen.folders = chosen.folders.filter((folder) => folder.id !== place.id);
      if (sizeOf(chosen) > 0) move(chosen, place.id);
    },
  };
}
