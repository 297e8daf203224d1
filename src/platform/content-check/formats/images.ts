import { type Format, hasAt, startsWith } from '../format.ts';
import { startsWithWord } from '../text-encodings.ts';
import { isRiff } from './containers.ts';

export const jpeg: Format = { name: 'a JPEG image', usual: 'jpg', matches: startsWith('\xff\xd8\xff') };
export const png: Format = { name: 'a PNG image', usual: 'png', matches: startsWith('\x89PNG\r\n\x1a\n') };
export const gif: Format = { name: 'a GIF image', usual: 'gif', matches: startsWithWord('GIF87a', 'GIF89a') };
export const webp: Format = { name: 'a WebP image', usual: 'webp', matches: isRiff('WEBP') };
/** In either byte order, and as BigTIFF. DNG is built on it. */
export const tiff: Format = { name: 'a TIFF image', matches: startsWith('II*\0', 'MM\0*', 'II+\0', 'MM\0+') };

export const bmp: Format = {
  name: 'a BMP image',
  usual: 'bmp',
  matches: ({ head }) => {
    // OS/2 wraps its bitmaps in an array.
    const start = hasAt(head, 0, 'BA') ? 14 : 0;
    if (!hasAt(head, start, 'BM') || head.length < start + 18) return false;
    const headerSize = head.readUInt32LE(start + 14);
    return headerSize >= 12 && headerSize <= 124;
  },
};

export const ico: Format = {
  name: 'a Windows icon',
  usual: 'ico',
  matches: ({ head, size }) => {
    if (head.length < 22 || !(hasAt(head, 0, '\0\0\x01\0') || hasAt(head, 0, '\0\0\x02\0'))) return false;
    const firstImage = head.readUInt32LE(18);
    return head.readUInt16LE(4) > 0 && firstImage >= 22 && firstImage < size;
  },
};
