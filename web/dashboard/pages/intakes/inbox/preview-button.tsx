import { type ReactNode, useState } from 'react';
import { Dialog, formatBytes } from '../../../../ui/index.ts';
import { FilePicture } from '../../files/browse/file-picture.tsx';
import { FilePreview } from '../../files/preview/file-preview.tsx';
import type { PreviewedFile } from '../../files/preview/preview-parts.tsx';

/** A file's thumbnail, which opens its preview without leaving the submission. */
export function PreviewButton({ file }: { file: PreviewedFile }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-label={`Preview ${file.name}`}
        className="grid size-11 shrink-0 cursor-zoom-in place-items-center rounded-xl hover:bg-ink/6"
        onClick={() => setOpen(true)}
      >
        <FilePicture file={file} />
      </button>
      <Dialog
        size="xl"
        open={isOpen}
        title={file.name}
        description={formatBytes(file.sizeBytes)}
        onClose={() => setOpen(false)}
      >
        <FilePreview file={file} />
      </Dialog>
    </>
  );
}
