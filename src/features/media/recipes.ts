/** A recipe says exactly which picture to make of a file. Requests that mean the same get the same one. */
import { invalid } from '../../contract/errors.ts';
import type { ImageParameters, ImagePreset, ImagePresets } from '../../contract/images.ts';
import type { Variant } from '../../contract/schemas/files.ts';

export interface Recipe extends Omit<ImagePreset, 'format'> {
  /** `auto` leaves the choice to the decoder, which sees the picture. `same` keeps the file's own format. */
  format: NonNullable<ImagePreset['format']> | 'same';
  /** For `auto`: the newer format that the client takes, if any. */
  accepted?: NewerFormat;
  /** Only the first frame of an animation. */
  still?: true;
}

type NewerFormat = 'webp' | 'avif';

const THUMBNAIL_SIDES = { thumb_64: 64, thumb_160: 160, thumb_320: 320 };
const KEY_ORDER = [
  'width',
  'height',
  'fit',
  'gravity',
  'format',
  'accepted',
  'quality',
  'page',
  'still',
] as const satisfies (keyof Recipe)[];

/** The name of its result in the cache. */
export function keyOf(recipe: Recipe): string {
  const names = KEY_ORDER.filter((name) => recipe[name] !== undefined);
  return names.map((name) => `${name}=${recipe[name]}`).join('&');
}

export function fillPreset({ preset, ...given }: ImageParameters, presets: ImagePresets): ImagePreset {
  if (preset === undefined) return given;
  if (Object.hasOwn(presets, preset)) return { ...presets[preset], ...given };
  throw invalid('preset', `The project has no preset named "${preset}". Add it to its imagePresets.`);
}

/** Without the defaults, and without what has no effect. */
function recipeFor(asked: ImagePreset, format: Recipe['format'], accepted?: NewerFormat): Recipe {
  const { width, height, fit, gravity, quality, page } = asked;
  const crops = fit === 'cover' && width !== undefined && height !== undefined;
  return {
    width,
    height,
    format,
    accepted,
    quality,
    fit: crops ? fit : undefined,
    gravity: crops && gravity !== 'center' ? gravity : undefined,
    page: page === 1 ? undefined : page,
  };
}

/** Wildcards do not count, since every client sends them. WebP wins a tie: it is made in half the time. */
export function newerFormatIn(accept = ''): NewerFormat | undefined {
  const weightOf = (format: NewerFormat): number => {
    const entry = accept
      .split(',')
      .find((type) => type.split(';')[0]?.trim().toLowerCase() === `image/${format}`);
    return entry === undefined ? 0 : Number(/;\s*q=([\d.]+)/i.exec(entry)?.[1] ?? 1);
  };
  const [webp, avif] = [weightOf('webp'), weightOf('avif')];
  if (avif > webp) return 'avif';
  return webp > 0 ? 'webp' : undefined;
}

export function downloadRecipe(asked: ImagePreset, accept: string | undefined): Recipe {
  const { format = 'auto' } = asked;
  return recipeFor(asked, format, format === 'auto' ? newerFormatIn(accept) : undefined);
}

/** For a picture that stands in for the original, where there is no client to choose for. */
export function copyRecipe(asked: ImagePreset): Recipe {
  const { format = 'auto' } = asked;
  return recipeFor(asked, format === 'auto' ? 'same' : format);
}

export function thumbnailRecipe(variant: Exclude<Variant, 'original'>): Recipe {
  const side = THUMBNAIL_SIDES[variant];
  return { width: side, height: side, format: 'webp', still: true };
}

/** BMP and ICO have no place for a location, and no encoder here, so a plain copy of one is the file itself. */
export function changesNothing(recipe: Recipe, extension: string): boolean {
  return keyOf(recipe) === 'format=same' && (extension === 'bmp' || extension === 'ico');
}
