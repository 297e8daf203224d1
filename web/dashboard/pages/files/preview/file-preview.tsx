import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { extensionOf } from '../../../../../src/contract/file-types.ts';
import type { Access, FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { EmptyState, QueryBoundary } from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';
import { CATEGORY_LOOKS } from '../browse/file-picture.tsx';
import { TextPreview } from './text-preview.tsx';

/** Long enough to watch a film to its end. */
const URL_SECONDS = 4 * 3600;

type Kind = 'image' | 'video' | 'audio' | 'pdf' | 'text';

function kindOf({ name, category, mimeType }: FileRecord): Kind | undefined {
  // A project's extra types are only ever downloaded.
  if (extensionOf(name) === undefined) return undefined;
  if (category === 'image' || category === 'video' || category === 'audio') return category;
  // Phones have no viewer to put in a frame, and would download the file instead.
  if (mimeType === 'application/pdf') return navigator.pdfViewerEnabled ? 'pdf' : undefined;
  return /^text\/|^application\/(json|xml|yaml|sql)$/.test(mimeType) ? 'text' : undefined;
}

export function FilePreview({ file }: { file: FileRecord }): ReactNode {
  const { api } = useWorkspace();
  const [isUnreadable, setUnreadable] = useState(false);
  const [hasNoPicture, setNoPicture] = useState(false);
  const kind = kindOf(file);
  // Outside the workspace's keys: a fresh URL after each change would restart a video.
  const access = useQuery({
    queryKey: ['preview', file.id, file.isPublic],
    queryFn: () => api.get<{ access: Access }>(`/files/${file.id}/access`, { expiresIn: URL_SECONDS }),
    enabled: kind !== undefined,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

  function show(url: string): ReactNode {
    const source = { src: url, onError: () => setUnreadable(true) };
    const media = { ...source, controls: true, preload: 'metadata', 'aria-label': file.name };
    // An SVG runs no script as an image, and is never put in a frame.
    if (kind === 'image')
      return (
        <img
          {...source}
          draggable={false}
          alt={file.name}
          className="mx-auto max-h-[58dvh] min-h-24 object-contain p-3"
        />
      );
    if (hasNoPicture)
      return (
        <EmptyState
          icon={CATEGORY_LOOKS.video.icon}
          title="Sound only"
          action={<audio {...media} className="max-w-full" />}
        >
          This video has no picture that this browser can show. Download it to open it in a player.
        </EmptyState>
      );
    // A browser that can decode the sound and not the picture reports no error.
    if (kind === 'video')
      return (
        <video
          {...media}
          playsInline
          className="max-h-[58dvh] w-full bg-black"
          onLoadedMetadata={({ currentTarget }) => setNoPicture(currentTarget.videoWidth === 0)}
        />
      );
    if (kind === 'audio') return <audio {...media} className="mx-auto my-10 w-11/12" />;
    if (kind === 'pdf') return <iframe src={url} title={file.name} className="h-[62dvh] w-full" />;
    return <TextPreview url={url} file={file} />;
  }

  return (
    <div className="overflow-clip rounded-xl border bg-sunken">
      {kind === undefined || isUnreadable ? (
        <EmptyState icon={CATEGORY_LOOKS[file.category].icon} title="No preview">
          This browser cannot show the file. Download it to open it.
        </EmptyState>
      ) : (
        <QueryBoundary query={access}>{({ access }) => show(access.url)}</QueryBoundary>
      )}
    </div>
  );
}
