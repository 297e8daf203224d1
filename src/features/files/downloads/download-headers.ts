import type { OutgoingHttpHeaders } from 'node:http';
import { create as contentDisposition } from 'content-disposition';
import { FILE_TYPES, fileTypeOf, isSupported } from '../../../contract/file-types.ts';

/** Whatever a file holds runs no script. A browser's own video page needs `media-src`. */
const NO_SCRIPT = "default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'";

export const READ_FROM_ANYWHERE = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers':
    'Accept-Ranges, Content-Disposition, Content-Length, Content-Range, ETag, Retry-After',
  'cross-origin-resource-policy': 'cross-origin',
};

/** Raster images, audio, video, PDF and plain text: nothing that a browser would treat as a document of ours. */
function showsInline(extension: string): boolean {
  if (!isSupported(extension)) return false;
  const { category, mime } = FILE_TYPES[extension];
  if (category === 'image') return extension !== 'svg';
  return category === 'audio' || category === 'video' || mime === 'application/pdf' || mime === 'text/plain';
}

export interface NamedContent {
  name: string;
  extension: string;
  charset?: string | null;
}

export function contentHeaders(
  { name, extension, charset }: NamedContent,
  download: boolean,
): OutgoingHttpHeaders {
  const { mime } = fileTypeOf(extension);
  const type = download || !showsInline(extension) ? 'attachment' : 'inline';
  return {
    'content-type': charset ? `${mime}; charset=${charset}` : mime,
    'content-disposition': contentDisposition(name, { type }),
    // The sandbox also takes away the origin. Safari's PDF viewer is a plug-in, which no sandbox lets run.
    'content-security-policy': type === 'inline' && extension === 'pdf' ? NO_SCRIPT : `sandbox; ${NO_SCRIPT}`,
    'referrer-policy': 'no-referrer',
    'accept-ranges': 'bytes',
  };
}
