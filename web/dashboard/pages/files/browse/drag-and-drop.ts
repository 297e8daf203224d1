import { type DragEvent, type HTMLAttributes, useState } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { useLibrary } from '../library-context.ts';
import { fromDrop, holdsFiles } from '../uploads/picked-files.ts';
import { useUploadTo } from '../uploads/use-upload-to.ts';
import { idsOf, useFileActions } from '../use-file-actions.ts';

const FILE_IDS = 'application/x-stowage-file-ids';

export const DROP_TARGET_CLASS =
  'data-over:bg-accent-soft data-over:outline-2 data-over:-outline-offset-2 data-over:outline-accent';

type DropProps = HTMLAttributes<HTMLElement> & { 'data-over'?: true };

/** Dragging a selected file drags the whole selection. */
export function dragProps(file: FileRecord, selected: FileRecord[]): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      dataTransfer.setData(FILE_IDS, idsOf(selected.includes(file) ? selected : [file]).join());
      dataTransfer.effectAllowed = 'move';
    },
  };
}

/** Lets a folder take stored files, which move, and files from the computer, which upload. */
export function useFolderDrop(path: string | undefined): DropProps {
  const { canManage } = useLibrary();
  const { move } = useFileActions();
  const uploadTo = useUploadTo();
  const [isOver, setOver] = useState(false);
  if (path === undefined || !canManage) return {};

  const accepts = ({ dataTransfer }: DragEvent): boolean =>
    holdsFiles(dataTransfer) || dataTransfer.types.includes(FILE_IDS);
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
      const ids = event.dataTransfer.getData(FILE_IDS);
      if (ids) move(ids.split(','), path);
      else uploadTo(path, fromDrop(event.dataTransfer));
    },
  };
}
