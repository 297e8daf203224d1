/** The one way in for a whole file. A transport supplies its bytes; they are measured, hashed and written in one pass. */
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { type ApiError, invalid } from '../../../contract/errors.ts';
import { type DraftBlob, draftBlob, newBlobKey } from '../../../platform/blobs/blob-store.ts';
import {
  type ContentSample,
  charsetOf,
  checkContent,
  correctExtension,
  SAMPLE_BYTES,
} from '../../../platform/content-check/index.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { SessionRow, StoredBytes } from '../../../platform/database/tables/uploads.ts';
import { EICAR } from '../../../platform/scanner/builtin/pattern-search.ts';
import type { Services } from '../../../platform/services.ts';
import { Batch } from '../../../platform/spool/batch.ts';
import { Digest } from '../../../platform/spool/digest.ts';
import { keepAtHand } from '../process/bytes-at-hand.ts';

/** A file that is written but not yet durable. Pass it to `keep`, or close its writer. */
export interface Ingested extends DraftBlob {
  digest: Digest;
  sample: ContentSample;
}

/** If the source throws, nothing is left. Given `expectedSize`, the sample is right only for a file of that size. */
export async function ingest(
  services: Services,
  source: AsyncIterable<Buffer>,
  expectedSize?: number,
): Promise<Ingested> {
  const sampler = new Sampler(expectedSize);
  // Searching now spares the built-in scanner from reading a large file back from the disk.
  const digest = new Digest(EICAR.toString());
  const key = newBlobKey(services.clock.now());
  const { size, writer } = await draftBlob(services.blobs, key, sampler.watch(source), digest);
  const { sample } = sampler;
  keepAtHand(services, key, sample);
  return { key, size, writer, digest, sample };
}

type Claim = Pick<SessionRow, 'extension' | 'correct_type'>;

/** What a session records of the file, given what it was declared to be. */
export async function describe({ key, digest, sample }: Ingested, claim: Claim): Promise<StoredBytes> {
  const extension = claim.correct_type ? await correctExtension(sample, claim.extension) : claim.extension;
  return {
    blob_key: key,
    extension,
    sha256: digest.sha256,
    lacks_signature: toFlag(digest.lacksPattern),
    content_fault: (await checkContent(sample, extension)) ?? null,
    charset: charsetOf(sample, extension),
  };
}

/** Makes the file durable. The caller must then name it in a row, by `commitBlobs`. */
export async function keep(file: Ingested, claim: Claim): Promise<StoredBytes> {
  try {
    const bytes = await describe(file, claim);
    await file.writer.commit();
    return bytes;
  } finally {
    await file.writer.close();
  }
}

export function wrongLength(session: SessionRow, sent: string): ApiError {
  return invalid(
    'size',
    `The session declared a size of ${exactBytes(session.size_bytes)}, but the body has ${sent}. Send exactly that many.`,
  );
}

/** The sentence for bytes whose digest is not the one that the session declared. */
export function digestFault({ expected_sha256: expected }: SessionRow, sha256: string): string | undefined {
  if (expected === null || expected === sha256) return undefined;
  return `The bytes have the SHA-256 ${sha256}, not the sha256 that the session declared. Send the file again.`;
}

/** Keeps both ends of a file as its bytes pass, for the content check. */
export class Sampler {
  size = 0;
  readonly #head = new Batch();
  readonly #tail = new Batch();
  readonly #tailStart: number;

  /** Given the file's size, it holds nothing from the middle. */
  constructor(expectedSize = 0) {
    this.#tailStart = expectedSize - SAMPLE_BYTES;
  }

  add(chunk: Buffer): void {
    if (this.size < SAMPLE_BYTES) this.#head.add(chunk);
    this.size += chunk.length;
    if (this.size <= this.#tailStart) return;
    this.#tail.add(chunk);
    if (this.#tail.bytes > SAMPLE_BYTES) this.#tail.take(this.#tail.bytes - SAMPLE_BYTES);
  }

  async *watch(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk);
      yield chunk;
    }
  }

  get sample(): ContentSample {
    const head = joined(this.#head).subarray(0, SAMPLE_BYTES);
    return { head, tail: this.size <= SAMPLE_BYTES ? head : joined(this.#tail), size: this.size };
  }
}

function joined({ chunks }: Batch): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}
