import { FolderPlus, FolderUp, Link, Upload } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef } from 'react';
import { fromInput } from '../../../../sdk/src/browser/picked-files.ts';
import { Button } from '../../../ui/index.ts';
import { useLibrary } from './library-context.ts';
import { useUploadTo } from './uploads/use-upload-to.ts';

export function PageActions({ disabled }: { disabled: boolean }): ReactNode {
  const { trail, start } = useLibrary();
  const uploadTo = useUploadTo();
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const folderId = trail.at(-1)?.id;

  function onPicked({ target }: ChangeEvent<HTMLInputElement>): void {
    uploadTo(folderId, fromInput(target.files));
    // So that picking the same file again is a change too.
    target.value = '';
  }

  return (
    <>
      <Button
        icon={FolderPlus}
        disabled={disabled}
        onClick={() => start({ kind: 'new-folder', parentId: folderId })}
      >
        New folder
      </Button>
      <Button
        icon={FolderUp}
        disabled={disabled}
        className="max-sm:hidden"
        onClick={() => folder.current?.click()}
      >
        Upload folder
      </Button>
      <Button
        icon={Link}
        title="Upload from a URL"
        disabled={disabled}
        onClick={() => start({ kind: 'upload-url', folderId })}
      >
        <span className="max-sm:sr-only">From a URL</span>
      </Button>
      <Button variant="primary" icon={Upload} disabled={disabled} onClick={() => files.current?.click()}>
        Upload files
      </Button>
      <input
        ref={files}
        type="file"
        multiple
        hidden
        disabled={disabled}
        aria-label="Files to upload"
        onChange={onPicked}
      />
      <input
        ref={folder}
        type="file"
        hidden
        disabled={disabled}
        aria-label="Folder to upload"
        onChange={onPicked}
        {...{ webkitdirectory: '' }}
      />
    </>
  );
}
