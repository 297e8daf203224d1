import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { notFound } from '../../../contract/errors.ts';
import type { Variant } from '../../../contract/schemas/files.ts';
import { canHaveThumbnail } from '../../../contract/thumbnails.ts';
import { commitBlobs, removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { isLostBlob, newBlobKey, putBlob, type SizedBlob } from '../../../platform/blobs/blob-store.ts';
import { HOUR } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { ThumbnailRow } from '../../../platform/database/tables/files.ts';
import { errorCode, UnavailableError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import { findFile, lockFiles, type StoredFile } from '../library/file-queries.ts';
import { renderThumbnail } from './render-thumbnail.ts';

const SIZES = { thumb_64: 64, thumb_160: 160, thumb_320: 320 } satisfies Partial<Record<Variant, number>>;
/** A failure is remembered, so that asking again is cheap, but not for ever: the machine may only have been busy. */
const FAILURE_KEPT_MS = HOUR;

/** Decoding runs on Node's thread pool, which file reads and writes need too. */
const decoding = pLimit(2);
const MAX_WAITING = 500;
/** Callers that ask for the same thumbnail meanwhile share it. */
const underWay = new Map<string, Promise<ThumbnailRow>>();

type Size = keyof typeof SIZES;
type Source = { id: string; blob: SizedBlob };

const selectThumbnail = prepared((db, { id, variant }: { id: string; variant: Variant }) =>
  db.query.selectFrom('thumbnails').selectAll().where('file_id', '=', id).where('variant', '=', variant),
);

export async function thumbnailOf(services: Services, source: Source, variant: Size): Promise<ThumbnailRow> {
  const [stored] = await selectThumbnail(services.db, { id: source.id, variant });
  if (stored && (stored.blob_key !== null || services.clock.now() - stored.created_at < FAILURE_KEPT_MS))
    return stored;
  const key = `${source.id}:${variant}`;
  const shared = underWay.get(key);
  if (shared) return shared;
  if (decoding.pendingCount >= MAX_WAITING) throw new UnavailableError('Too many thumbnails are being made.');
  const made = decoding(async () =>
    store(services, source.id, variant, await render(services, source, variant)),
  );
  underWay.set(key, made);
  return made.finally(() => underWay.delete(key));
}

async function render(services: Services, { id, blob }: Source, variant: Size): Promise<Buffer | undefined> {
  try {
    const copy = await services.blobs.localCopy(blob);
    const result = await renderThumbnail(copy.path, SIZES[variant]).finally(copy.release);
    if (Buffer.isBuffer(result)) return result;
    services.log.info({ fileId: id, cause: result.message }, 'An image gave no thumbnail');
    return undefined;
  } catch (cause) {
    if (!isLostBlob(cause) && errorCode(cause) !== 'ENOENT') throw cause;
    if ((await findFile(services.db, id)) === undefined) throw notFound('file');
    throw new UnavailableError('The stored bytes of this image are missing or damaged.', { cause });
  }
}

/** Under the file's lock, so a deletion either finds this row or has already happened. The first to store wins. */
async function store(
  services: Services,
  id: string,
  variant: Size,
  bytes: Buffer | undefined,
): Promise<ThumbnailRow> {
  const now = services.clock.now();
  const blob = bytes
    ? {
        blob_key: newBlobKey(now),
        size_bytes: bytes.length,
        sha256: createHash('sha256').update(bytes).digest('hex'),
      }
    : { blob_key: null, size_bytes: null, sha256: null };
  if (blob.blob_key) await putBlob(services.blobs, blob.blob_key, Readable.from([bytes]));

  return commitBlobs(services, blob.blob_key ? [blob.blob_key] : [], async (tx) => {
    if ((await lockFiles(tx, [id])).length === 0) throw notFound('file');
    const [earlier] = await selectThumbnail(tx, { id, variant });
    if (earlier?.blob_key) {
      await removeBlobsLater(services, tx, [blob.blob_key]);
      return earlier;
    }
    const row = { file_id: id, variant, ...blob, created_at: now };
    await tx.query
      .insertInto('thumbnails')
      .values(row)
      .onConflict((conflict) => conflict.columns(['file_id', 'variant']).doUpdateSet(row))
      .execute();
    return row;
  });
}

/** Forgets the thumbnails of locked files, and gives the keys of their blobs. */
export async function dropThumbnails(tx: Transaction, files: StoredFile[]): Promise<(string | null)[]> {
  const ids = files.filter((file) => canHaveThumbnail(file.extension)).map((file) => file.id);
  if (ids.length === 0) return [];
  const rows = await tx.query
    .deleteFrom('thumbnails')
    .where('file_id', 'in', ids)
    .returning('blob_key')
    .execute();
  return rows.map((row) => row.blob_key);
}
