/** Which files give a picture, and the bounds of one. It has no schemas, so pages can load it. */
import { fileTypeOf } from './file-types.ts';

export const MAX_SIDE = 4096;
export const IMAGE_FORMATS = ['auto', 'jpeg', 'png', 'webp', 'avif'] as const;
export const GRAVITIES = ['center', 'attention', 'top', 'bottom', 'left', 'right'] as const;
/** The widths that a public URL serves without a signature. They are few, so that nobody can fill the cache. */
export const PUBLIC_WIDTHS = [16, 32, 48, 64, 96, 128, 256, 384, 640, 750, 828, 1080, 1200, 1920, 2048, 3840];
export const MAX_PAGE = 1_000_000;
export const MAX_PRESETS = 50;
export const PRESET_NAME = /^[a-zA-Z\d][\w-]{0,39}$/;
export const PRESET_NAME_RULE =
  'A preset is named by up to 40 letters, digits, hyphens and underscores, and starts with a letter or digit';

const RASTER_IMAGES = 'jpg jpeg png webp gif avif heic heif bmp ico tif tiff'.split(' ');

export type MediaKind = 'raster' | 'svg' | 'pdf' | 'video' | 'audio';

/** Undefined for a file that has neither a picture nor `info`. */
export function mediaKindOf(extension: string): MediaKind | undefined {
  if (RASTER_IMAGES.includes(extension)) return 'raster';
  if (extension === 'svg' || extension === 'pdf') return extension;
  const { category } = fileTypeOf(extension);
  return category === 'video' || category === 'audio' ? category : undefined;
}

export function isImage(extension: string): boolean {
  return extension === 'svg' || mediaKindOf(extension) === 'raster';
}

/** A video gives its poster only on a server that has ffmpeg. */
export function hasPicture(extension: string, { posters }: { posters: boolean }): boolean {
  const kind = mediaKindOf(extension);
  return kind === 'video' ? posters : kind !== undefined && kind !== 'audio';
}
