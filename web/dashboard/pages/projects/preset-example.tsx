/** What a preset makes of one of the project's own images. */
import { Shuffle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { lastExtension } from '../../../../src/contract/file-types.ts';
import type { ImagePreset } from '../../../../src/contract/images.ts';
import { isImage } from '../../../../src/contract/pictures.ts';
import type { Page } from '../../../../src/contract/schemas/common.ts';
import type { FileRecord } from '../../../../src/contract/schemas/files.ts';
import { Button, formatBytes, formatSides } from '../../../ui/index.ts';
import { usePicture, useWorkspaceQuery } from '../../api/index.ts';
import { MissingPicture } from '../files/preview/preview-parts.tsx';
import { FORMAT_LABELS } from './presets.ts';

const NEWEST_IMAGES = 20;

export interface Sample {
  file: FileRecord;
  /** Missing if the project has no other. */
  next?: () => void;
}

/** One of the project's newest images; a public one first, since its URL works. Null if it has none. */
export function useSample(projectId: string): Sample | null | undefined {
  const [turn, setTurn] = useState(0);
  const params = { projectId, category: 'image', limit: NEWEST_IMAGES };
  const { data } = useWorkspaceQuery<Page<FileRecord>>('/files', params);
  if (!data) return undefined;
  const images = data.items
    .filter(({ name }) => isImage(lastExtension(name)))
    .sort((a, b) => Number(b.isPublic) - Number(a.isPublic));
  const file = images[turn % images.length];
  return file ? { file, next: images.length > 1 ? () => setTurn(turn + 1) : undefined } : null;
}

export function PresetExample({ sample, preset }: { sample: Sample; preset: ImagePreset }): ReactNode {
  const { file, next } = sample;
  // The sample has one page.
  const picture = usePicture(file.id, { ...preset, page: undefined });
  const [measured, setMeasured] = useState<{ url: string; width: number; height: number }>();
  const result = picture.data;
  const facts = result &&
    measured?.url === result.url && [
      formatSides(measured),
      FORMAT_LABELS[result.mimeType.replace('image/', '')],
      formatBytes(result.sizeBytes),
    ];
  return (
    <div className="overflow-clip rounded-xl border">
      <div className="flex h-64 flex-col justify-center bg-sunken">
        {result ? (
          <img
            src={result.url}
            alt={`Example made from ${file.name}`}
            className="min-h-0 object-scale-down p-3"
            onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
              setMeasured({ url: result.url, width: naturalWidth, height: naturalHeight })
            }
          />
        ) : (
          <MissingPicture file={file} picture={picture} />
        )}
      </div>
      <div className="flex items-center gap-3 border-t px-3 py-2 text-[0.8125rem]">
        <div className="min-w-0 flex-1">
          <p aria-live="polite" className="min-h-lh font-medium tabular-nums">
            {facts ? facts.join(' · ') : ''}
          </p>
          <p className="truncate text-muted">
            From {file.name}, {formatBytes(file.sizeBytes)}
          </p>
        </div>
        {next && (
          <Button size="sm" variant="ghost" icon={Shuffle} onClick={next}>
            <span className="max-sm:sr-only">Another image</span>
          </Button>
        )}
      </div>
    </div>
  );
}
