import {
  File,
  FileArchive,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileText,
  type LucideIcon,
  Play,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type FileCategory, fileTypeOf, lastExtension } from '../../../../../src/contract/file-types.ts';
import { cx, errorMessage } from '../../../../ui/index.ts';
import { type NamedFile, useHasPicture, usePictureAt, useWorkspace } from '../../../api/index.ts';

export const CATEGORY_LOOKS: Record<FileCategory, { icon: LucideIcon; tone: string }> = {
  image: { icon: FileImage, tone: 'bg-success-soft text-success' },
  document: { icon: FileText, tone: 'bg-info-soft text-info' },
  video: { icon: FilePlay, tone: 'bg-danger-soft text-danger' },
  audio: { icon: FileMusic, tone: 'bg-danger-soft text-danger' },
  archive: { icon: FileArchive, tone: 'bg-warning-soft text-warning' },
  code: { icon: FileCode, tone: 'bg-sunken text-muted' },
  other: { icon: File, tone: 'bg-sunken text-muted' },
};

/** A page is known by its heading, and a logo or an icon by all of it. */
const FITS: Record<string, string> = {
  pdf: 'object-cover object-top',
  svg: 'object-contain',
  ico: 'object-scale-down',
};

/** A file's thumbnail, or the icon of its kind if it has none. */
export function FilePicture({ file, large }: { file: NamedFile; large?: boolean }): ReactNode {
  const { api } = useWorkspace();
  const hasPicture = useHasPicture(file);
  const [hasFailed, setFailed] = useState(false);
  const url = api.url(`/files/${file.id}/thumbnail`, { variant: large ? 'thumb_320' : 'thumb_160' });
  // An image element cannot tell a busy server from a damaged file, so a fetch takes over when it fails.
  const fetched = usePictureAt(url, hasFailed);
  const src = hasFailed ? fetched.data?.url : url;
  const extension = lastExtension(file.name);
  const { category } = fileTypeOf(extension);
  const frame = large ? 'aspect-4/3 w-full' : 'size-9 shrink-0 rounded-lg';
  if (hasPicture && src) {
    const image = (
      <img
        alt=""
        loading="lazy"
        draggable={false}
        src={src}
        className={cx(
          frame,
          'bg-sunken outline -outline-offset-1 outline-black/10',
          FITS[extension] ?? 'object-cover',
        )}
        onError={() => setFailed(true)}
      />
    );
    if (category !== 'video') return image;
    return (
      <span className="grid shrink-0 place-items-center *:col-start-1 *:row-start-1">
        {image}
        <span className={cx('rounded-full bg-black/55 text-white', large ? 'p-2.5' : 'p-1')}>
          <Play aria-hidden="true" className={cx('fill-current', !large && 'size-2.5')} />
        </span>
      </span>
    );
  }
  const { icon: Icon, tone } = CATEGORY_LOOKS[category];
  return (
    <span
      aria-hidden="true"
      title={fetched.error ? errorMessage(fetched.error) : undefined}
      className={cx(
        frame,
        'flex flex-col items-center justify-center gap-1.5',
        tone,
        fetched.isFetching && 'animate-pulse',
      )}
    >
      <Icon className={large ? 'size-8' : 'size-4.5'} strokeWidth={large ? 1.5 : 2} />
      {large && <span className="text-xs font-semibold tracking-wide uppercase">{extension}</span>}
    </span>
  );
}
