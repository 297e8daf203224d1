import { ApiError } from '../../../contract/errors.ts';
import { newBlobKey } from '../../../platform/blobs/blob-keys.ts';
import { commitBlobs, removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { BlobMissingError, type SpooledFile } from '../../../platform/blobs/blob-store.ts';
import { SECOND } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import { lockSession, requireSession, updateSession } from '../session-queries.ts';
import { checkOpen } from '../session-rules.ts';

const MAX_PARTS = 10_000;

function takenOver(): ApiError {
  return new ApiError(
    'INVALID_STATE',
    'Another request has taken over this upload. Ask for its offset with HEAD.',
  );
}

export function checkWriter(current: SessionRow, leased: SessionRow): void {
  if (current.resumable_writer !== leased.resumable_writer) throw takenOver();
}

/** Stores the next bytes of a resumable upload, if `leased` is still its writer. Progress extends its life. */
export async function addPart(
  services: Services,
  leased: SessionRow,
  file: SpooledFile,
): Promise<SessionRow> {
  const { blobs, clock, settings } = services;
  const key = newBlobKey(clock.now());
  await blobs.putFile(key, file);
  return commitBlobs(services, [key], async (tx) => {
    const now = clock.now();
    const session = requireSession(await lockSession(tx, leased.id));
    checkOpen(session, now, 'take more bytes');
    checkWriter(session, leased);

    const parts = tx.query.selectFrom('upload_parts').where('upload_id', '=', session.id);
    const { count } = await parts
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    if (count >= MAX_PARTS) {
      throw new ApiError(
        'VALIDATION_ERROR',
        'This upload is already in 10,000 pieces. Start again with a larger chunk size.',
      );
    }
    const offset = session.resumable_offset;
    const part = {
      upload_id: session.id,
      start_offset: offset,
      blob_key: key,
      size_bytes: file.size,
      sha256: null,
    };
    await tx.query.insertInto('upload_parts').values(part).execute();
    const expiresAt = now + settings.uploadTtlSeconds * SECOND;
    return updateSession(tx, session, {
      resumable_offset: offset + file.size,
      expires_at: expiresAt,
      lapses_at: expiresAt,
    });
  });
}

/** The bytes that the parts hold, in order. */
export async function* readParts({ db, blobs }: Services, session: SessionRow): AsyncGenerator<Buffer> {
  const parts = await db.query
    .selectFrom('upload_parts')
    .select('blob_key')
    .where('upload_id', '=', session.id)
    .where('start_offset', '<', session.resumable_offset)
    .orderBy('start_offset')
    .execute();
  for (const { blob_key } of parts) {
    yield* await blobs.get(blob_key).catch((error: unknown) => {
      throw error instanceof BlobMissingError ? takenOver() : error;
    });
  }
}

/** Gives up whatever parts a locked session has. */
export async function dropParts(services: Services, tx: Transaction, session: SessionRow): Promise<void> {
  if (session.resumable_offset === 0) return;
  const parts = await tx.query
    .deleteFrom('upload_parts')
    .where('upload_id', '=', session.id)
    .returning('blob_key')
    .execute();
  await removeBlobsLater(
    services,
    tx,
    parts.map((part) => part.blob_key),
  );
  await updateSession(tx, session, { resumable_offset: 0 });
}
