import type { Extension } from './file-types.ts';

/** HEIC, BMP and ICO have no decoder here, and an SVG is a program that could draw for ever. */
const EXTENSIONS: readonly Extension[] = ['jpg', 'jpeg', 'png', 'webp', 'gif', 'avif'];

export function canHaveThumbnail(extension: string | undefined): boolean {
  return EXTENSIONS.some((known) => known === extension);
}
