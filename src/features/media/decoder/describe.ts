import { readFile } from 'node:fs/promises';
import ExifReader from 'exifreader';
import { type FileInfo, mediaKindOf } from '../../../contract/images.ts';
import { openPicture } from './open-picture.ts';
import { checkRoomForFile } from './picture.ts';
import type { Input } from './protocol.ts';

const WITHOUT_METADATA = ['bmp', 'ico'];

/** All of `info` that needs no pixels, so it works for an image that is too large to decode. */
export async function describe(input: Input): Promise<FileInfo> {
  const kind = mediaKindOf(input.extension);
  if (kind === 'audio' || kind === 'video') return (await import('./recordings.ts')).describeRecording(input);
  const { width, height, pages } = await openPicture(input);
  return { width, height, pages, hasLocation: kind === 'raster' ? await hasLocation(input) : undefined };
}

/** Of a photo, even one that cannot be opened. */
export async function hasLocation(input: Input): Promise<boolean> {
  if (WITHOUT_METADATA.includes(input.extension)) return false;
  checkRoomForFile(input, 2);
  const bytes = await readFile(input.path);
  // XMP is plain text in every format.
  if (bytes.includes(':GPSLatitude')) return true;
  const tags = await Promise.resolve()
    .then(() => ExifReader.load(bytes, { expanded: true, async: true }))
    // It throws for an image that has no metadata.
    .catch(() => undefined);
  // Android hides a location by writing zeros over it.
  return Boolean(tags?.gps?.Latitude || tags?.gps?.Longitude);
}
