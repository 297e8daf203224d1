import { commitBlobs } from '../../../../platform/blobs/blob-removal.ts';
import { BlobMissingError, readExactly } from '../../../../platform/blobs/blob-store.ts';
import type { SessionRow } from '../../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../../platform/services.ts';
import { ingest, keep } from '../../receive/ingest.ts';
import { lockSession } from '../../sessions/queries.ts';
import { replaceBytes } from '../../sessions/transitions.ts';
import type { Step } from '../step.ts';

/** Makes one blob of a resumable upload's parts. It happens here because it can take longer than a request may. */
export const joinParts: Step = async (services, upload) => {
  const { session } = upload;
  if (session.blob_key !== null) return undefined;
  services.blobs.checkRoom?.(session.size_bytes);
  const bytes = await keep(await ingest(services, readParts(services, session), session.size_bytes), session);
  upload.session = await commitBlobs(services, [bytes.blob_key], async (tx) => {
    const current = await lockSession(tx, session.id);
    // It was erased, or another run has joined it. Either way the parts are gone, and this run has no say.
    if (current?.status !== 'PROCESSING' || current.blob_key !== null)
      throw new BlobMissingError(bytes.blob_key);
    return replaceBytes(services, tx, current, bytes);
  });
  return undefined;
};

async function* readParts({ db, blobs }: Services, session: SessionRow): AsyncGenerator<Buffer> {
  const parts = await db.query
    .selectFrom('upload_parts')
    .select(['blob_key', 'size_bytes'])
    .where('upload_id', '=', session.id)
    .orderBy('start_offset')
    .execute();
  if (parts.length === 0) throw new BlobMissingError(session.id);
  for (const { blob_key: key, size_bytes: size } of parts)
    yield* readExactly({ key, size }, () => blobs.get(key));
}
