import { invalid, notFound } from '../../../contract/errors.ts';
import type { Variant } from '../../../contract/schemas/files.ts';
import { canHaveThumbnail } from '../../../contract/thumbnails.ts';
import type { Services } from '../../../platform/services.ts';
import type { StoredFile } from '../library/file-queries.ts';
import { thumbnailOf } from '../thumbnails/stored-thumbnails.ts';
import type { Servable } from './serve-file.ts';

const MAX_SOURCE_BYTES = 100 * 1024 ** 2;

export function checkHasVariant(file: StoredFile, variant: Variant): void {
  if (variant === 'original') return;
  if (!canHaveThumbnail(file.extension)) {
    throw invalid('variant', `A .${file.extension} file has no thumbnail. Ask for the original.`);
  }
  if (file.size_bytes > MAX_SOURCE_BYTES) {
    throw invalid('variant', 'An image over 100 MB has no thumbnail. Ask for the original.');
  }
}

/** What to serve. A thumbnail is made now if it never was. */
export async function variantOf(services: Services, file: StoredFile, variant: Variant): Promise<Servable> {
  if (file.blob_key === null) throw notFound('file');
  if (variant === 'original') return file as StoredFile & Servable;
  checkHasVariant(file, variant);
  const { blob_key, size_bytes, sha256 } = await thumbnailOf(
    services,
    { id: file.id, blob: { key: file.blob_key, size: file.size_bytes } },
    variant,
  );
  if (blob_key === null || size_bytes === null || sha256 === null) {
    throw invalid(
      'variant',
      'This image has no thumbnail: it is damaged, or too large to decode. Ask for the original.',
    );
  }
  return { name: file.name.replace(/[^.]+$/, 'webp'), extension: 'webp', blob_key, size_bytes, sha256 };
}
