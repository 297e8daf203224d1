import type Sharp from 'sharp';

/** Admits a 60-megapixel photograph. Interlaced images are decoded whole, at up to eight bytes a pixel. */
const MAX_PIXELS = 64_000_000;
const MAX_SECONDS = 20;
const DECODERS = ['Jpeg', 'Png', 'Webp', 'Nsgif', 'Heif'].map((format) => `VipsForeignLoad${format}File`);

let loading: Promise<typeof Sharp> | undefined;

/** Loaded on first use, so that a server that makes no thumbnail never pays for it. */
function loadSharp(): Promise<typeof Sharp> {
  loading ??= import('sharp').then(({ default: sharp }) => {
    sharp.cache(false);
    sharp.concurrency(1);
    // libvips picks a decoder by the bytes, whatever the name says.
    sharp.block({ operation: ['VipsForeignLoad'] });
    sharp.unblock({ operation: DECODERS });
    return sharp;
  });
  return loading;
}

/** An upright WebP without metadata that fits a square of `size` pixels, or why the image gives none. */
export async function renderThumbnail(path: string, size: number): Promise<Buffer | Error> {
  const sharp = await loadSharp();
  return sharp(path, { limitInputPixels: MAX_PIXELS, failOn: 'truncated', autoOrient: true })
    .timeout({ seconds: MAX_SECONDS })
    .resize(size, size, { fit: 'inside', withoutEnlargement: true })
    .webp({ quality: 80 })
    .toBuffer()
    .catch((error: Error) => error);
}
