/** What can be asked of a picture, and what is known of a file. */
import * as z from 'zod';
import {
  GRAVITIES,
  IMAGE_FORMATS,
  MAX_PAGE,
  MAX_PRESETS,
  MAX_SIDE,
  PRESET_NAME,
  PRESET_NAME_RULE,
} from './pictures.ts';

export * from './pictures.ts';

function upTo(most: number): z.ZodNumber {
  const message = `Give a whole number from 1 to ${most.toLocaleString('en')}`;
  return z.number(message).int(message).min(1, message).max(most, message);
}

const presetName = z.string().regex(PRESET_NAME, PRESET_NAME_RULE);

const NUMBERS = {
  width: upTo(MAX_SIDE).describe('In pixels. An image is never enlarged.'),
  height: upTo(MAX_SIDE).describe('In pixels.'),
  quality: upTo(100).describe('Of JPEG, WebP and AVIF.'),
  page: upTo(MAX_PAGE).describe('Of a PDF or TIFF, from 1.'),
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
