import type { ReactNode } from 'react';
import { fileTypeOf, isSupported, lastExtension } from '../../../../../src/contract/file-types.ts';
import { mediaKindOf } from '../../../../../src/contract/pictures.ts';
import { QueryBoundary } from '../../../../ui/index.ts';
import { ImagePreview, PagesPreview } from './picture-preview.tsx';
import { NoPreview, type PreviewedFile, useOriginalUrl } from './preview-parts.tsx';
import { RecordingPreview } from './recording-preview.tsx';
import { TextPreview } from './text-preview.tsx';

const PAGED = ['pdf', 'tif', 'tiff'];
const TEXT_TYPE = /^text\/|^application\/(json|xml|yaml|sql)$/;

function TextFile({ file }: { file: PreviewedFile }): ReactNode {
  const original = useOriginalUrl(file);
  return <QueryBoundary query={original}>{(url) => <TextPreview url={url} file={file} />}</QueryBoundary>;
}

function previewOf(file: PreviewedFile): ReactNode {
  const extension = lastExtension(file.name);
  const kind = mediaKindOf(extension);
  if (PAGED.includes(extension)) return <PagesPreview file={file} />;
  if (kind === 'raster' || kind === 'svg') return <ImagePreview file={file} />;
  // A project's other extra types are only ever downloaded.
  if (!isSupported(extension)) return <NoPreview file={file} />;
  if (kind) return <RecordingPreview file={file} isVideo={kind === 'video'} />;
  return TEXT_TYPE.test(fileTypeOf(extension).mime) ? <TextFile file={file} /> : <NoPreview file={file} />;
}

/** Any stored file, as large as a sheet has room for. */
export function FilePreview({ file }: { file: PreviewedFile }): ReactNode {
  return (
    <div key={file.id} className="overflow-clip rounded-xl border bg-sunken">
      {previewOf(file)}
    </div>
  );
}
