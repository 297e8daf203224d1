import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { lastExtension } from '../../../../../src/contract/file-types.ts';
import { Button, formatCount, IconButton, QueryBoundary } from '../../../../ui/index.ts';
import { useFileInfo, usePicture } from '../../../api/index.ts';
import {
  FactsBar,
  LARGE,
  LargeImage,
  MissingPicture,
  type PreviewedFile,
  useOriginalUrl,
} from './preview-parts.tsx';

const SHOWN_BY_BROWSERS = ['jpg', 'jpeg', 'png', 'webp', 'gif', 'avif', 'bmp', 'ico', 'svg'];
/** Up to here, the file itself comes about as soon as a picture of it. */
const LIGHT_BYTES = 500_000;

/** The server's picture or the file itself, whichever is quicker. Where one fails, the other may still show. */
export function ImagePreview({ file }: { file: PreviewedFile }): ReactNode {
  const extension = lastExtension(file.name);
  const [isShowable, setShowable] = useState(SHOWN_BY_BROWSERS.includes(extension));
  const prefersOriginal = isShowable && (extension === 'svg' || file.sizeBytes <= LIGHT_BYTES);
  const picture = usePicture(file.id, LARGE, !prefersOriginal);
  const showsOriginal = prefersOriginal || (isShowable && picture.isError);
  const original = useOriginalUrl(file, showsOriginal);

  function body(): ReactNode {
    // An SVG runs no script as an image, and is never put in a frame.
    if (showsOriginal)
      return (
        <QueryBoundary query={original}>
          {(url) => <LargeImage src={url} alt={file.name} onError={() => setShowable(false)} />}
        </QueryBoundary>
      );
    if (picture.data) return <LargeImage src={picture.data.url} alt={file.name} />;
    return <MissingPicture file={file} picture={picture} />;
  }

  return (
    <>
      {body()}
      <FactsBar file={file} />
    </>
  );
}

/** A PDF or a TIFF, a page at a time. */
export function PagesPreview({ file }: { file: PreviewedFile }): ReactNode {
  const { pages = 1 } = useFileInfo(file);
  const [page, setPage] = useState(1);
  const zoom = useState(false);
  const [usesViewer, setUsesViewer] = useState(false);
  const picture = usePicture(file.id, { ...LARGE, page });
  const original = useOriginalUrl(file, usesViewer);
  // Phones have no viewer to put in a frame, and would download the file instead.
  const hasViewer = lastExtension(file.name) === 'pdf' && navigator.pdfViewerEnabled;

  return (
    <>
      {usesViewer ? (
        <QueryBoundary query={original}>
          {(url) => <iframe src={`${url}#page=${page}`} title={file.name} className="h-[62dvh] w-full" />}
        </QueryBoundary>
      ) : (
        // Of one height for every page, so that the buttons stay under the pointer.
        <div className="flex h-[58dvh] flex-col justify-center">
          {picture.data ? (
            <LargeImage
              zoom={zoom}
              src={picture.data.url}
              alt={pages > 1 ? `${file.name}, page ${page}` : file.name}
            />
          ) : (
            <MissingPicture file={file} picture={picture} />
          )}
        </div>
      )}
      <FactsBar file={file}>
        {pages > 1 && !usesViewer && <PageSteps page={page} pages={pages} onChange={setPage} />}
        {hasViewer && (
          <Button size="sm" variant="ghost" className="ml-auto" onClick={() => setUsesViewer(!usesViewer)}>
            {usesViewer ? 'Show pages as pictures' : 'Use the PDF viewer'}
          </Button>
        )}
      </FactsBar>
    </>
  );
}

function PageSteps(props: { page: number; pages: number; onChange: (page: number) => void }): ReactNode {
  const { page, pages, onChange } = props;
  const stepTo = (other: number): ReactNode => {
    const exists = other >= 1 && other <= pages;
    return (
      <IconButton
        icon={other < page ? ChevronLeft : ChevronRight}
        label={other < page ? 'Previous page' : 'Next page'}
        aria-disabled={!exists}
        className="aria-disabled:opacity-40"
        onClick={() => exists && onChange(other)}
      />
    );
  };
  return (
    <div className="flex items-center gap-1">
      {stepTo(page - 1)}
      <p aria-live="polite">
        Page {formatCount(page)} of {formatCount(pages)}
      </p>
      {stepTo(page + 1)}
    </div>
  );
}
