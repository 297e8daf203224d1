/** The cache of pictures made from files. Any of it may be lost at any time, and is then made again. */
import QuickLru from 'quick-lru';
import { mediaKindOf } from '../../contract/images.ts';
import { commitBlobs, removeBlobsLater } from '../../platform/blobs/blob-removal.ts';
import { isLostBlob } from '../../platform/blobs/blob-store.ts';
import { HOUR, MINUTE } from '../../platform/clock.ts';
import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { DerivativeRow } from '../../platform/database/tables/media.ts';
import type { Services } from '../../platform/services.ts';
import { sharedCalls } from '../../platform/shared-calls.ts';
import { NoPictureError } from './decoder/protocol.ts';
import { noteGrowth } from './eviction.ts';
import { makePicture } from './make-picture.ts';
import type { Source } from './pool/decode.ts';
import { keyOf, type Recipe } from './recipes.ts';

/** A refusal is kept so that asking again is cheap, but not for long: the machine may only have been busy. */
export const REFUSAL_KEPT_MS = 10 * MINUTE;
/** How exactly eviction knows when a picture was last used. A download seldom costs a write. */
const USE_NOTED_EVERY_MS = HOUR;

/** A stored file, as the cache needs it. */
export interface Original {
  id: string;
  /** Makes the file's bytes available to decoders while `use` runs. */
  lend<Value>(use: (source: Source) => Promise<Value>): Promise<Value>;
  /** Throws if the file is gone. Otherwise nothing deletes it until the transaction ends. */
  lock(tx: Transaction): Promise<void>;
}

export type Derivative = DerivativeRow & { blob_key: string; sha256: string };
type Id = Pick<DerivativeRow, 'file_id' | 'recipe'>;
type Content = Pick<DerivativeRow, 'blob_key' | 'size_bytes' | 'sha256' | 'extension' | 'refusal'>;

/** Spares a download its second query. Callers have just read the file's row, so a deletion still holds at once. */
const recent = new QuickLru<string, DerivativeRow>({ maxSize: 5000 });
const findOrMakeOnce = sharedCalls((_key: string, ...asked: Parameters<typeof findOrMake>) =>
  findOrMake(...asked),
);

const selectDerivative = prepared((db, { file_id, recipe }: Id) =>
  db.query.selectFrom('derivatives').selectAll().where('file_id', '=', file_id).where('recipe', '=', recipe),
);

/** Gives `use` the picture, which is made now if the cache lacks it. Rejects with `NoPictureError`. */
export async function withDerivative(
  services: Services,
  original: Original,
  recipe: Recipe,
  use: (derivative: Derivative) => Promise<void>,
): Promise<void> {
  const key = `${original.id}?${keyOf(recipe)}`;
  const get = async (lostKey?: string): Promise<Derivative> => {
    const known = lostKey === undefined ? recent.get(key) : undefined;
    const row = known ?? (await findOrMakeOnce(key, services, original, recipe, lostKey));
    if (row.refusal !== null) throw new NoPictureError(row.refusal);
    recent.set(key, row);
    noteUse(services, row);
    return row as Derivative;
  };
  const derivative = await get();
  try {
    await use(derivative);
  } catch (error) {
    // Another process has evicted it, or the store has lost it.
    if (!(error instanceof Error && isLostBlob(error.cause))) throw error;
    await use(await get(derivative.blob_key));
  }
}

function noteUse({ db, clock, log }: Services, row: DerivativeRow): void {
  const now = clock.now();
  if (Math.abs(now - row.used_at) < USE_NOTED_EVERY_MS) return;
  row.used_at = now;
  db.query
    .updateTable('derivatives')
    .set({ used_at: now })
    .where('file_id', '=', row.file_id)
    .where('recipe', '=', row.recipe)
    .execute()
    .catch((err: unknown) => log.debug({ err }, 'Could not note the use of a picture'));
}

async function findOrMake(
  services: Services,
  original: Original,
  recipe: Recipe,
  lostKey: string | undefined,
): Promise<DerivativeRow> {
  const { db, clock, log } = services;
  const id = { file_id: original.id, recipe: keyOf(recipe) };
  const isSound = (row: DerivativeRow): boolean => row.blob_key !== null && row.blob_key !== lostKey;
  const [stored] = await selectDerivative(db, id);
  if (
    stored &&
    (isSound(stored) || (stored.refusal && Math.abs(clock.now() - stored.used_at) < REFUSAL_KEPT_MS))
  )
    return stored;

  const made = await original.lend(async (source) => {
    const content = await makePicture(services, source, recipe).catch((error: unknown): Content => {
      if (!(error instanceof NoPictureError)) throw error;
      log.info({ fileId: original.id, cause: error.message }, 'A file gave no picture');
      return { blob_key: null, size_bytes: 0, sha256: null, extension: '', refusal: error.message };
    });
    return { ...id, refusal: null, ...content, workspace_id: source.workspaceId, used_at: clock.now() };
  });
  // Under the file's lock, so a deletion either finds this row or has already happened. The first to store wins.
  return commitBlobs(services, made.blob_key ? [made.blob_key] : [], async (tx) => {
    await original.lock(tx);
    const [earlier] = await selectDerivative(tx, id);
    const [winner, loser] = earlier && isSound(earlier) ? [earlier, made] : [made, earlier];
    await removeBlobsLater(services, tx, [loser?.blob_key ?? null]);
    await tx.query
      .insertInto('derivatives')
      .values(winner)
      .onConflict((conflict) => conflict.columns(['file_id', 'recipe']).doUpdateSet(winner))
      .execute();
    await noteGrowth(services, tx, made.size_bytes);
    return winner;
  });
}

/** Forgets the pictures of locked files, and gives the keys of their blobs. */
export async function dropDerivatives(
  tx: Transaction,
  files: { id: string; extension: string }[],
): Promise<(string | null)[]> {
  const fileIds = files.filter(({ extension }) => mediaKindOf(extension)).map(({ id }) => id);
  if (fileIds.length === 0) return [];
  const rows = await tx.query
    .deleteFrom('derivatives')
    .where('file_id', 'in', fileIds)
    .returning('blob_key')
    .execute();
  return rows.map((row) => row.blob_key);
}
