import { createHash } from 'node:crypto';
import { newBlobKey, putBlob } from '../../platform/blobs/blob-store.ts';
import type { Services } from '../../platform/services.ts';
import { decode, type Source } from './pool/decode.ts';
import type { Recipe } from './recipes.ts';

export interface StoredPicture {
  blob_key: string;
  size_bytes: number;
  sha256: string;
  extension: string;
}

/** Stores a fresh blob, which the caller must name in a row by `commitBlobs`. Rejects with `NoPictureError`. */
export function makePicture(services: Services, source: Source, recipe: Recipe): Promise<StoredPicture> {
  return decode(services, source, { name: 'render', recipe }, async ({ bytes, extension = '' }) => {
    const key = newBlobKey(services.clock.now());
    const hash = createHash('sha256');
    let size = 0;
    async function* measured(): AsyncGenerator<Buffer> {
      for await (const piece of bytes) {
        hash.update(piece);
        size += piece.length;
        yield piece;
      }
    }
    await putBlob(services.blobs, key, measured());
    return { blob_key: key, size_bytes: size, sha256: hash.digest('hex'), extension };
  });
}
