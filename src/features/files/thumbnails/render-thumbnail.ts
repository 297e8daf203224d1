import { readFile } from 'node:fs/promises';
import type Sharp from 'sharp';
import { loadNativePackage } from '../../../platform/descriptors.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import { lazy } from '../../../platform/lazy.ts';

/** Admits a 60-megapixel photograph. Interlaced images are decoded whole, at up to eight bytes a pixel. */
const MAX_PIXELS = 64_000_000;
const MAX_SECONDS = 20;
const DECODERS = ['Jpeg', 'Png', 'Webp', 'Nsgif', 'Heif'].map((format) => `VipsForeignLoad${format}Buffer`);
/** libvips and its decoders give no error codes. */
const SHORTAGE =
  /out of memory|insufficient memory|(?:cannot|could not|failed to|unable to) allocate|allocation (?:failed|error)|creat(?:e|ing) (?:a )?thread|too many open files/i;

/** Loaded on first use, so that a server that makes no thumbnail never pays for it. */
const loadSharp = lazy(async () => {
  const sharp = loadNativePackage<typeof Sharp>('sharp');
  sharp.cache(false);
  sharp.concurrency(1);
  // libvips picks a decoder by the bytes, whatever the name says.
  sharp.block({ operation: ['VipsForeignLoad'] });
  sharp.unblock({ operation: DECODERS });
  return sharp;
});

/**
 * An upright WebP without metadata that fits a square of `size` pixels, or why the image gives none. What is no
 * fault of the image is thrown.
 */
export async function renderThumbnail(path: string, size: number): Promise<Buffer | Error> {
  const sharp = await loadSharp();
  // Given a path that it cannot open, libvips would blame the image's format.
  return sharp(await readFile(path), { limitInputPixels: MAX_PIXELS, failOn: 'truncated', autoOrient: true })
    .timeout({ seconds: MAX_SECONDS })
    .resize(size, size, { fit: 'inside', withoutEnlargement: true })
    .webp({ quality: 80 })
    .toBuffer()
    .catch((cause: Error) => {
      if (!SHORTAGE.test(cause.message)) return cause;
      throw new UnavailableError('The server is too short of memory to make a thumbnail.', { cause });
    });
}
