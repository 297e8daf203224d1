import { CloudUpload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { fromDrop, holdsFiles } from '../../../../../sdk/src/browser/picked-files.ts';
import { useLibrary } from '../library-context.ts';
import { useUploadTo } from './use-upload-to.ts';

const EVENTS = ['dragover', 'dragleave', 'drop'] as const;

/** The whole page takes dropped files for the open folder, except where another folder has claimed the event. */
export function PageDropZone(): ReactNode {
  const { project, trail } = useLibrary();
  const uploadTo = useUploadTo();
  const [isOver, setOver] = useState(false);
  const folder = trail.at(-1);

  const onDrag = useEffectEvent((event: DragEvent) => {
    const { type, dataTransfer, defaultPrevented, relatedTarget } = event;
    if (!dataTransfer || !holdsFiles(dataTransfer)) return;
    if (type === 'dragleave' && relatedTarget) return;
    event.preventDefault();
    setOver(type === 'dragover' && !defaultPrevented);
    if (type === 'drop' && !defaultPrevented) uploadTo(folder?.id, fromDrop(dataTransfer));
  });
  useEffect(() => {
    for (const type of EVENTS) window.addEventListener(type, onDrag);
    return () => {
      for (const type of EVENTS) window.removeEventListener(type, onDrag);
    };
  }, []);

  return (
    isOver && (
      <div className="pointer-events-none fixed inset-2 z-50 flex animate-appear items-end justify-center rounded-2xl border-2 border-dashed border-accent bg-accent/8 p-8">
        <p className="flex max-w-full items-center gap-2.5 rounded-full bg-accent px-5 py-3 font-medium text-on-accent shadow-float">
          <CloudUpload className="size-5" aria-hidden="true" />
          <span className="truncate">Drop to upload to “{folder?.name ?? project.name}”</span>
        </p>
      </div>
    )
  );
}
