import type { Services } from '../services.ts';
import { BlobMissingError } from './blob-store.ts';

/** Runs `use` on a blob as a local file: the blob itself on disk, or else a temporary copy. */
export async function withLocalCopy<Result>(
  { blobs, spool }: Services,
  key: string,
  use: (file: { path: string; size: number }) => Promise<Result>,
): Promise<Result> {
  if (blobs.localPath) {
    const blob = await blobs.stat(key);
    if (blob === undefined) throw new BlobMissingError(key);
    return use({ path: blobs.localPath(key), size: blob.size });
  }
  const source = await blobs.get(key);
  const copy = await spool.write(source, { durable: false }).finally(() => source.destroy());
  try {
    return await use(copy);
  } finally {
    await copy.discard();
  }
}
