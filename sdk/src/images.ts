/** URLs of pictures that need no call to the API. It holds no key, and runs in browsers. */

/** The widths that a public URL serves without a signature. Another is rounded up to the next of these. */
export const PUBLIC_WIDTHS: readonly number[] = [
  16, 32, 48, 64, 96, 128, 256, 384, 640, 750, 828, 1080, 1200, 1920, 2048, 3840,
];

/** A URL, or a file as a session, an event or an upload route gives it. */
export type ImageSource =
  string | { url: string; mimeType?: string; info?: { width?: number } | null | undefined };

/** With any other parameter, the URL is signed or already names one picture. */
const RESIZABLE = /^([^?#]*\/v1\/public\/[\w-]+)(?:\?width=\d+)?$/;

function urlOf(source: ImageSource): string {
  return typeof source === 'string' ? source : source.url;
}

function baseOf(source: ImageSource): string | undefined {
  return RESIZABLE.exec(urlOf(source))?.[1];
}

/** Rounding here too gives caches one URL for each picture. */
function servedWidth(width: number): number {
  if (!(width > 0)) throw new RangeError(`A width is a number above 0, not ${width}.`);
  return PUBLIC_WIDTHS.find((served) => served >= width) ?? Math.max(...PUBLIC_WIDTHS);
}

/**
 * A public file at a width, or as one of its project's presets.
 * Any other URL comes back as it is, because a changed one would be refused.
 */
export function imageUrl(
  source: ImageSource,
  wanted: { width: number; preset?: never } | { preset: string; width?: never },
): string {
  const base = baseOf(source);
  if (base === undefined) return urlOf(source);
  return wanted.preset === undefined
    ? `${base}?width=${servedWidth(wanted.width)}`
    : `${base}?preset=${encodeURIComponent(wanted.preset)}`;
}

/**
 * The `srcset` of a public file, up to its own width if `info` has that, and up to `maxWidth`.
 * Undefined for a signed URL, which serves one picture, and for an SVG, which is sharp at any size.
 */
export function srcSet(source: ImageSource, { maxWidth }: { maxWidth?: number } = {}): string | undefined {
  const base = baseOf(source);
  const { mimeType, info } = typeof source === 'string' ? { mimeType: undefined, info: undefined } : source;
  if (base === undefined || mimeType === 'image/svg+xml') return undefined;
  // A PDF's width is in points, and its pages are drawn at any size.
  const ownWidth = (mimeType !== 'application/pdf' && info?.width) || Number.POSITIVE_INFINITY;
  const widest = servedWidth(Math.min(ownWidth, maxWidth ?? ownWidth));
  // An image is never enlarged, so the last may be narrower than its URL asks.
  return PUBLIC_WIDTHS.filter((width) => width <= widest)
    .map((width) => `${base}?width=${width} ${Math.min(width, ownWidth)}w`)
    .join(', ');
}

/** A `loader` for `next/image`. It leaves out `quality`, which a public URL takes only with a signature. */
export function imageLoader({ src, width }: { src: string; width: number; quality?: number }): string {
  return imageUrl(src, { width });
}
