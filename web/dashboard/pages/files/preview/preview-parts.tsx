/** What the previews of all kinds of file have in common. */
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { MapPin, RotateCw, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { fileTypeOf, lastExtension } from '../../../../../src/contract/file-types.ts';
import type { ImagePreset } from '../../../../../src/contract/images.ts';
import type { Access } from '../../../../../src/contract/schemas/files.ts';
import {
  Badge,
  Button,
  cx,
  EmptyState,
  errorMessage,
  formatDuration,
  formatSides,
  IconButton,
  plural,
  RequestError,
  Spinner,
} from '../../../../ui/index.ts';
import { isBusy, type NamedFile, type Picture, useFileInfo, useWorkspace } from '../../../api/index.ts';
import { CATEGORY_LOOKS } from '../browse/file-picture.tsx';

/** Long enough to watch a film to its end. */
const URL_SECONDS = 4 * 3600;

/** Sharp on a dense screen. Every preview asks for the same, so the server makes it once. */
export const LARGE: ImagePreset = { width: 1600, height: 1600, format: 'webp' };

export interface PreviewedFile extends NamedFile {
  sizeBytes: number;
}

export function useOriginalUrl({ id }: NamedFile, enabled = true): UseQueryResult<string> {
  const { api } = useWorkspace();
  const params = { expiresIn: URL_SECONDS, signed: true };
  // Outside the workspace's keys: a fresh URL after each change would restart a video.
  return useQuery({
    queryKey: ['preview', id],
    queryFn: async () => (await api.get<{ access: Access }>(`/files/${id}/access`, params)).access.url,
    enabled,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

interface NoPreviewProps {
  file: NamedFile;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function NoPreview({ file, title = 'No preview', action, children }: NoPreviewProps): ReactNode {
  const { icon } = CATEGORY_LOOKS[fileTypeOf(lastExtension(file.name)).category];
  return (
    <EmptyState icon={icon} title={title} action={action}>
      {children ?? 'This browser cannot show the file. Download it to open it.'}
    </EmptyState>
  );
}

/** Stands in for a picture that has not come: the wait for it, or the server's reason for giving none. */
export function MissingPicture({
  file,
  picture: { error, failureReason, isFetching, refetch },
}: {
  file: NamedFile;
  picture: UseQueryResult<Picture>;
}): ReactNode {
  if (!error || isFetching) {
    return (
      <p
        role="status"
        aria-busy="true"
        className="flex items-center justify-center gap-2 px-6 py-24 text-muted"
      >
        <Spinner />
        {isBusy(failureReason) ? 'The server is busy with other pictures. Waiting for a turn…' : 'Loading'}
      </p>
    );
  }
  const isFaultOfFile = error instanceof RequestError && error.status === 400;
  const retry = (
    <Button icon={RotateCw} onClick={() => refetch()}>
      Try again
    </Button>
  );
  return (
    <NoPreview file={file} action={!isFaultOfFile && retry}>
      {(isFaultOfFile && error.details[0]?.message) || errorMessage(error)}
    </NoPreview>
  );
}

interface LargeImageProps {
  src: string;
  alt: string;
  onError?: () => void;
  /** For a zoom that outlasts this picture, as from page to page. */
  zoom?: [boolean, (isZoomed: boolean) => void];
}

/** All of a picture or, zoomed in, enough of it to read a letter by. */
export function LargeImage({ alt, zoom, ...source }: LargeImageProps): ReactNode {
  const ownZoom = useState(false);
  const [isZoomed, setZoomed] = zoom ?? ownZoom;
  const [isShrunk, setShrunk] = useState(false);
  return (
    <div className="relative">
      <div tabIndex={isZoomed ? 0 : undefined} className="max-h-[58dvh] overflow-auto -outline-offset-2">
        <img
          {...source}
          alt={alt}
          draggable={false}
          className={cx(
            'mx-auto min-h-24 object-contain p-3',
            isZoomed ? 'max-h-[62rem] max-w-none' : 'max-h-[58dvh]',
          )}
          onLoad={({ currentTarget: image }) => setShrunk(image.naturalHeight > image.height)}
        />
      </div>
      {(isShrunk || isZoomed) && (
        <IconButton
          icon={isZoomed ? ZoomOut : ZoomIn}
          label={isZoomed ? 'Zoom out' : 'Zoom in'}
          variant="secondary"
          className="absolute top-3 right-3"
          onClick={() => setZoomed(!isZoomed)}
        />
      )}
    </div>
  );
}

/** The line under a preview. `children` are its controls. */
export function FactsBar({ file, children }: { file: NamedFile; children?: ReactNode }): ReactNode {
  const { width, height, pages, durationSeconds, hasLocation } = useFileInfo(file);
  // A PDF is measured in points, which say little to a reader.
  const hasPixels = width && height && lastExtension(file.name) !== 'pdf';
  const facts = [
    hasPixels && `${formatSides({ width, height })} pixels`,
    pages === 1 && !hasPixels && plural(pages, 'page'),
    durationSeconds && formatDuration(durationSeconds),
  ].filter(Boolean);
  return (
    <div className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 border-t bg-surface px-3 py-1.5 text-[0.8125rem] text-muted tabular-nums empty:hidden">
      {facts.length > 0 && <p>{facts.join(' · ')}</p>}
      {hasLocation && (
        <Badge tone="warning" icon={MapPin}>
          Has a location
        </Badge>
      )}
      {children}
    </div>
  );
}
