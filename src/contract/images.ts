/** What can be asked of a picture, and which files give one. */
import * as z from 'zod';
import { fileTypeOf } from './file-types.ts';

export const MAX_SIDE = 4096;
export const IMAGE_FORMATS = ['auto', 'jpeg', 'png', 'webp', 'avif'] as const;
export const GRAVITIES = ['center', 'attention', 'top', 'bottom', 'left', 'right'] as const;
/** The widths that a public URL serves without a signature. They are few, so that nobody can fill the cache. */
export const PUBLIC_WIDTHS = [16, 32, 48, 64, 96, 128, 256, 384, 640, 750, 828, 1080, 1200, 1920, 2048, 3840];
export const MAX_PRESETS = 50;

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

function upTo(most: number): z.ZodNumber {
  const message = `Give a whole number from 1 to ${most.toLocaleString('en')}`;
  return z.number(message).int(message).min(1, message).max(most, message);
}

const presetName = z
  .string()
  .regex(/^[a-zA-Z\d][\w-]{0,39}$/, 'A preset is named by up to 40 letters, digits, hyphens and underscores');

const NUMBERS = {
  width: upTo(MAX_SIDE).describe('In pixels. An image is never enlarged.'),
  height: upTo(MAX_SIDE).describe('In pixels.'),
  quality: upTo(100).describe('Of JPEG, WebP and AVIF.'),
  page: upTo(1_000_000).describe('Of a PDF or TIFF, from 1.'),
};

export const imagePreset = z
  .strictObject({
    ...NUMBERS,
    fit: z.enum(['inside', 'cover']).describe('`inside` keeps the whole picture, and `cover` crops it.'),
    gravity: z.enum(GRAVITIES).describe('The part that `cover` keeps.'),
    format: z.enum(IMAGE_FORMATS).describe('`auto` goes by the `Accept` header of the download.'),
  })
  .partial();
export type ImagePreset = z.output<typeof imagePreset>;

export const imagePresets = z
  .record(presetName, imagePreset)
  .refine(
    (all) => Object.keys(all).length <= MAX_PRESETS,
    `A project may have at most ${MAX_PRESETS} presets`,
  );
export type ImagePresets = z.output<typeof imagePresets>;

export const imageParameters = imagePreset.extend({
  preset: presetName
    .optional()
    .describe("One of the project's `imagePresets`. Other parameters override it."),
});
export type ImageParameters = z.output<typeof imageParameters>;
export const IMAGE_PARAMETER_NAMES = imageParameters.keyof().options;

function inQuery(number: z.ZodNumber): z.ZodOptional<z.ZodPreprocess<z.ZodNumber>> {
  return z.preprocess((text) => (typeof text === 'string' ? Number(text) : text), number).optional();
}

/** The same parameters in a URL, where numbers are text. */
export const imageQuery = z.object({
  ...imageParameters.shape,
  width: inQuery(NUMBERS.width),
  height: inQuery(NUMBERS.height),
  quality: inQuery(NUMBERS.quality),
  page: inQuery(NUMBERS.page),
});

export const fileInfo = z
  .object({
    width: z.int().describe('As displayed. Of a PDF, that of its first page in points.'),
    height: z.int(),
    thumbhash: z.string().describe('A ThumbHash placeholder, in base64.'),
    hasLocation: z.boolean().describe('Whether the original says where it was taken.'),
    pages: z.int(),
    durationSeconds: z.number(),
  })
  .partial()
  .meta({ id: 'FileInfo' });
export type FileInfo = z.output<typeof fileInfo>;

export const infoReply = z.object({ info: fileInfo });
