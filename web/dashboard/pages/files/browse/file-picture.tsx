import {
  File,
  FileArchive,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileText,
  type LucideIcon,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { extensionOf, type FileCategory, lastExtension } from '../../../../../src/contract/file-types.ts';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { canHaveThumbnail } from '../../../../../src/contract/thumbnails.ts';
import { cx } from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';

export const CATEGORY_LOOKS: Record<FileCategory, { icon: LucideIcon; tone: string }> = {
  image: { icon: FileImage, tone: 'bg-success-soft text-success' },
  document: { icon: FileText, tone: 'bg-info-soft text-info' },
  video: { icon: FilePlay, tone: 'bg-danger-soft text-danger' },
  audio: { icon: FileMusic, tone: 'bg-danger-soft text-danger' },
  archive: { icon: FileArchive, tone: 'bg-warning-soft text-warning' },
  code: { icon: FileCode, tone: 'bg-sunken text-muted' },
  other: { icon: File, tone: 'bg-sunken text-muted' },
};

/** A file's thumbnail, or the icon of its kind if it has none. */
export function FilePicture({ file, large }: { file: FileRecord; large?: boolean }): ReactNode {
  const { api } = useWorkspace();
  const [isBroken, setBroken] = useState(false);
  const extension = extensionOf(file.name);
  const frame = large ? 'aspect-4/3 w-full' : 'size-9 shrink-0 rounded-lg';
  if (canHaveThumbnail(extension) && !isBroken) {
    return (
      <img
        alt=""
        loading="lazy"
        draggable={false}
        src={api.url(`/files/${file.id}/thumbnail`, { variant: large ? 'thumb_320' : 'thumb_160' })}
        className={cx(frame, 'bg-sunken object-cover')}
        onError={() => setBroken(true)}
      />
    );
  }
  const { icon: Icon, tone } = CATEGORY_LOOKS[file.category];
  return (
    <span aria-hidden="true" className={cx(frame, 'flex flex-col items-center justify-center gap-1.5', tone)}>
      <Icon className={large ? 'size-8' : 'size-4.5'} strokeWidth={large ? 1.5 : 2} />
      {large && (
        <span className="text-xs font-semibold tracking-wide uppercase">{lastExtension(file.name)}</span>
      )}
    </span>
  );
}
