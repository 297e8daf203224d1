/** Follows a recipe: works out the result's size, format and cost from the header, and only then decodes. */
import type { Sharp } from 'sharp';
import { rgbaToThumbHash } from 'thumbhash';
import type { Recipe } from '../recipes.ts';
import { openPicture } from './open-picture.ts';
import { checkRoom, type Picture, pixelsOf, read, type Size } from './picture.ts';
import { type Input, NoPictureError } from './protocol.ts';

/** Past any of these, an animation gives its first frame. The pixels are those of all frames together. */
const ANIMATION = { frames: 1000, sourcePixels: 400_000_000, resultPixels: 50_000_000 };
/** Up to this size, the slower and tighter settings of an encoder cost little. */
const SMALL_PIXELS = 250_000;
/** A copy that stands in for the original should look like it. */
const COPY_QUALITY = { jpeg: 90, webp: 90, avif: 70 };
const THUMBHASH_SIDE = 100;

interface Encoder {
  extension: string;
  longestSide: number;
  bytesAPixel: number;
  encode(image: Sharp, options: { quality: number | undefined; pixels: number }): Sharp;
}

const ENCODERS = {
  jpeg: {
    extension: 'jpg',
    longestSide: 65_500,
    bytesAPixel: 0.4,
    // Optimised tables need the whole image in memory.
    encode: (image, { quality, pixels }) =>
      image.flatten({ background: '#fff' }).jpeg({ quality, optimiseCoding: pixels <= 4_000_000 }),
  },
  png: { extension: 'png', longestSide: 2 ** 31, bytesAPixel: 4, encode: (image) => image.png() },
  webp: {
    extension: 'webp',
    longestSide: 16_383,
    bytesAPixel: 9,
    encode: (image, { quality, pixels }) => image.webp({ quality, effort: pixels <= SMALL_PIXELS ? 4 : 2 }),
  },
  avif: {
    extension: 'avif',
    longestSide: 16_384,
    bytesAPixel: 45,
    encode: (image, { quality, pixels }) => image.avif({ quality, effort: pixels <= SMALL_PIXELS ? 2 : 1 }),
  },
  gif: { extension: 'gif', longestSide: 65_535, bytesAPixel: 8, encode: (image) => image.gif({ effort: 1 }) },
  tiff: {
    extension: 'tif',
    longestSide: 2 ** 31,
    bytesAPixel: 6,
    encode: (image) => image.tiff({ compression: 'lzw' }),
  },
} satisfies Record<string, Encoder>;
type Format = keyof typeof ENCODERS;

// biome-ignore format: a table reads best in rows
const OWN_FORMATS: Record<string, Format> = {
  jpg: 'jpeg', jpeg: 'jpeg', heic: 'jpeg', heif: 'jpeg',
  webp: 'webp', avif: 'avif', gif: 'gif', tif: 'tiff', tiff: 'tiff',
};
/** These often hold sharp edges, which JPEG would blur. */
const DRAWINGS = ['png', 'gif', 'svg', 'bmp', 'ico'];

/** The size at which the whole picture is needed, and what is kept of that. */
export function layOut(
  picture: Size & Pick<Picture, 'usualScale'>,
  recipe: Recipe,
): { drawn: Size; result: Size } {
  const scales = [(recipe.width ?? 0) / picture.width, (recipe.height ?? 0) / picture.height].filter(Boolean);
  const wanted =
    scales.length === 0 ? (picture.usualScale ?? 1) : Math[recipe.fit === 'cover' ? 'max' : 'min'](...scales);
  const scale = picture.usualScale === undefined ? Math.min(1, wanted) : wanted;
  const times = ({ width = 0, height = 0 }: Partial<Size>, factor: number): Size => ({
    width: Math.max(1, Math.round(width * factor)),
    height: Math.max(1, Math.round(height * factor)),
  });
  const drawn = times(picture, scale);
  // A picture that is too small to cover the box covers a smaller one of the same shape.
  return { drawn, result: recipe.fit === 'cover' ? times(recipe, scale / wanted) : drawn };
}

function canAnimate(picture: Picture, result: Size): boolean {
  const { frames = 1 } = picture;
  return (
    frames > 1 &&
    frames <= ANIMATION.frames &&
    frames * pixelsOf(picture) <= ANIMATION.sourcePixels &&
    frames * pixelsOf(result) <= ANIMATION.resultPixels
  );
}

function fits(format: Format, { width, height }: Size): boolean {
  return Math.max(width, height) <= ENCODERS[format].longestSide;
}

function chooseFormat({ extension }: Input, picture: Picture, recipe: Recipe, result: Size): Format {
  if (recipe.format === 'same') return OWN_FORMATS[extension] ?? 'png';
  if (recipe.format !== 'auto') return recipe.format;
  if (canAnimate(picture, result)) return recipe.accepted === 'webp' ? 'webp' : 'gif';
  if (recipe.accepted && fits(recipe.accepted, result)) return recipe.accepted;
  return picture.hasAlpha || DRAWINGS.includes(extension) ? 'png' : 'jpeg';
}

/** How many frames or pages the result has. */
function framesKept(picture: Picture, recipe: Recipe, format: Format, result: Size): number {
  if (format === 'tiff') return recipe.page === undefined ? (picture.pages ?? 1) : 1;
  const animates = (format === 'gif' || format === 'webp') && !recipe.still && canAnimate(picture, result);
  return animates ? (picture.frames ?? 1) : 1;
}

async function decode(
  input: Input,
  picture: Picture,
  recipe: Recipe,
  { frames, bytesAPixel }: { frames: number; bytesAPixel: number },
): Promise<Sharp> {
  const { drawn, result } = layOut(picture, recipe);
  const { gravity = 'center' } = recipe;
  const held = picture.isTurned || gravity === 'attention' ? pixelsOf(drawn) * (picture.hasAlpha ? 4 : 3) : 0;
  // The frames of an animation are encoded one by one.
  const encoding = pixelsOf(result) * (bytesAPixel + frames - 1);
  checkRoom(
    input,
    picture.memory(drawn) + held + encoding,
    `A picture of ${picture.width} × ${picture.height}`,
  );
  const image = await picture.load(drawn, frames > 1);
  if (recipe.width === undefined && recipe.height === undefined) return image;
  if (recipe.fit !== 'cover')
    return image.resize(recipe.width, recipe.height, { fit: 'inside', withoutEnlargement: true });
  // sharp cannot look for the subject of an animation.
  return image.resize({
    ...result,
    fit: 'cover',
    position: frames > 1 && gravity === 'attention' ? 'center' : gravity,
  });
}

/** sharp converts to sRGB and leaves all metadata out, unless it is told otherwise. */
export async function render(input: Input, recipe: Recipe): Promise<{ bytes: Buffer; extension: string }> {
  const picture = await openPicture(input, recipe.page);
  const { result } = layOut(picture, recipe);
  const format = chooseFormat(input, picture, recipe, result);
  const { extension, longestSide, bytesAPixel, encode }: Encoder = ENCODERS[format];
  if (!fits(format, result)) {
    throw new NoPictureError(
      `The result would be ${result.width} × ${result.height}, and .${extension} allows ${longestSide} pixels a side.`,
    );
  }
  const frames = framesKept(picture, recipe, format, result);
  const copyQuality: Partial<Record<Format, number>> = recipe.format === 'same' ? COPY_QUALITY : {};
  const image = await decode(input, picture, recipe, { frames, bytesAPixel });
  const quality = recipe.quality ?? copyQuality[format];
  return { bytes: await encode(image, { quality, pixels: pixelsOf(result) * frames }).toBuffer(), extension };
}

export async function thumbhashOf(input: Input): Promise<string> {
  const recipe: Recipe = { width: THUMBHASH_SIDE, height: THUMBHASH_SIDE, format: 'png' };
  const image = await decode(input, await openPicture(input), recipe, { frames: 1, bytesAPixel: 4 });
  // Through a PNG, because sharp would let a `removeAlpha` of the decoder's undo an `ensureAlpha` here.
  const { data, info } = await read(await image.png().toBuffer())
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return Buffer.from(rgbaToThumbHash(info.width, info.height, data)).toString('base64');
}
