import { createHash } from 'node:crypto';
import type { Services } from '../services.ts';
import type { Digested } from '../spool/digest.ts';

/** Stores a stream as `BlobStore.put` does, and digests it in the same pass. */
export async function storeStream(
  { blobs, spool }: Services,
  key: string,
  source: AsyncIterable<Buffer>,
): Promise<Digested> {
  if (blobs.localPath) {
    const file = await spool.write(source, { durable: true, hashed: true });
    await blobs.putFile(key, file).finally(() => file.discard());
    return file.digested;
  }
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await blobs.put(key, hashed());
  return { sha256: hash.digest('hex'), lacksSignature: false };
}
