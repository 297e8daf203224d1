import { exactBytes } from '../../../contract/byte-sizes.ts';
import { type ApiError, invalid } from '../../../contract/errors.ts';
import { newBlobKey } from '../../../platform/blobs/blob-keys.ts';
import { commitBlobs, removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { storeStream } from '../../../platform/blobs/store-stream.ts';
import type { ContentSample } from '../../../platform/content-check/content-sample.ts';
import { charsetOf, checkContent } from '../../../platform/content-check/index.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import type { Digested } from '../../../platform/spool/digest.ts';
import { dropParts } from '../resumable/parts.ts';
import { lockSession, requireSession, updateSession } from '../session-queries.ts';
import { COMPLETE_WITHIN_MS, checkOpen } from '../session-rules.ts';
import { ByteMeter } from './byte-meter.ts';
import { released } from './upload-lease.ts';

export function wrongLength(session: SessionRow, sent: string): ApiError {
  return invalid(
    'size',
    `The session declared a size of ${exactBytes(session.size_bytes)}, but the body has ${sent}. Send exactly that many.`,
  );
}

/** Throwing from the source is what keeps a wrong body out of the store altogether. */
async function* verified(
  session: SessionRow,
  source: AsyncIterable<Buffer>,
  meter: ByteMeter,
): AsyncGenerator<Buffer> {
  for await (const chunk of source) {
    meter.add(chunk);
    if (meter.size > session.size_bytes) throw wrongLength(session, 'more');
    yield chunk;
  }
  if (meter.size < session.size_bytes) throw wrongLength(session, exactBytes(meter.size));
}

function checkDigest({ expected_sha256: expected }: SessionRow, sha256: string): void {
  if (expected === null || expected === sha256) return;
  throw invalid(
    'sha256',
    `The bytes have the SHA-256 ${sha256}, not the sha256 that the session declared. Send the file again.`,
  );
}

/** A whole file that is durable under a fresh key, and what was learnt of it on the way. */
export interface StoredBlob extends Digested {
  key: string;
  sample: ContentSample;
}

/** Stores a leased session's whole file under a fresh key. */
export async function storeBytes(
  services: Services,
  leased: SessionRow,
  source: AsyncIterable<Buffer>,
): Promise<StoredBlob> {
  const key = newBlobKey(services.clock.now());
  const meter = new ByteMeter(leased.size_bytes);
  const digested = await storeStream(services, key, verified(leased, source, meter));
  return { ...digested, key, sample: meter.sample };
}

/**
 * Makes a blob the session's bytes in place of any earlier ones, and gives the lease back. If the session has moved
 * on meanwhile, the new blob is the loser.
 */
export async function attachBytes(
  services: Services,
  leased: SessionRow,
  { key, sha256, lacksSignature, sample }: StoredBlob,
  checkStillWanted?: (session: SessionRow) => void,
): Promise<void> {
  const { clock } = services;
  const contentFault = await checkContent(sample, leased.extension);

  await commitBlobs(services, [key], async (tx) => {
    const now = clock.now();
    const session = requireSession(await lockSession(tx, leased.id));
    checkOpen(session, now, 'take more bytes');
    checkStillWanted?.(session);
    checkDigest(session, sha256);
    await removeBlobsLater(services, tx, [session.blob_key]);
    await dropParts(services, tx, session);
    await updateSession(tx, session, {
      blob_key: key,
      sha256,
      lacks_signature: toFlag(lacksSignature),
      content_fault: contentFault ?? null,
      charset: charsetOf(sample, leased.extension),
      lapses_at: Math.max(session.expires_at, now + COMPLETE_WITHIN_MS),
      resumable_writer: null,
      ...released(session),
    });
  });
}
