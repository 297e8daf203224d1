/** A preset in words, and as the fields of a form. */
import type { ImagePreset } from '../../../../src/contract/images.ts';
import { formatCount, formatSides } from '../../../ui/index.ts';

export const FORMAT_LABELS: Record<string, string> = {
  auto: 'Best for the browser',
  jpeg: 'JPEG',
  png: 'PNG',
  webp: 'WebP',
  avif: 'AVIF',
  gif: 'GIF',
};

/** Numbers are as typed, and empty when they are left out. */
export type PresetFields = Record<'width' | 'height' | 'quality' | 'page', string> &
  Required<Pick<ImagePreset, 'fit' | 'gravity' | 'format'>>;

export function fieldsOf({ width, height, quality, page, ...choices }: ImagePreset): PresetFields {
  const typed = (number: number | undefined): string => number?.toString() ?? '';
  const numbers = { width: typed(width), height: typed(height), quality: typed(quality), page: typed(page) };
  return { fit: 'inside', gravity: 'center', format: 'auto', ...choices, ...numbers };
}

/** Without the defaults. */
export function presetOf({ width, height, quality, page, fit, gravity, format }: PresetFields): ImagePreset {
  const numberIn = (text: string): number | undefined => (text === '' ? undefined : Number(text));
  return {
    width: numberIn(width),
    height: numberIn(height),
    fit: fit === 'cover' ? fit : undefined,
    gravity: fit === 'cover' && gravity !== 'center' ? gravity : undefined,
    format: format === 'auto' ? undefined : format,
    quality: numberIn(quality),
    page: numberIn(page),
  };
}

function describeSize({ width, height, fit }: ImagePreset): string {
  if (width && height)
    return `${fit === 'cover' ? 'Cropped to' : 'Within'} ${formatSides({ width, height })}`;
  if (width) return `Up to ${formatCount(width)} wide`;
  return height ? `Up to ${formatCount(height)} high` : 'Full size';
}

export function describePreset(preset: ImagePreset): string {
  const { format = 'auto', quality, page } = preset;
  return [
    describeSize(preset),
    format !== 'auto' && FORMAT_LABELS[format],
    quality && `quality ${quality}`,
    page && `page ${formatCount(page)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
