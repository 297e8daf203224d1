/**
 * A row for each `Idempotency-Key` remembers what the request asked for and which sessions it made. It is
 * written in the transaction that makes them, so a lost reply can never lead to a second set.
 */
import { ApiError, invalid } from '../../../contract/errors.ts';
import { DAY, SECOND } from '../../../platform/clock.ts';
import { fromJson, toFlag, toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IdempotencyRow } from '../../../platform/database/tables/uploads.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';

const REMEMBERED_MS = DAY;
/** A request that streams a body renews its claim, so one whose process died frees the key this soon. */
const CLAIM_MS = 15 * SECOND;

export interface IdempotencyKey {
  api_key_id: string;
  key: string;
}

export type MadeUploads = { uploadId: string; fileId: string }[];

/** Only a digest is kept, because callers make keys from the names of files and people. */
export function idempotencyKeyOf(apiKeyId: string, key: string | undefined): IdempotencyKey | undefined {
  return key === undefined
    ? undefined
    : { api_key_id: apiKeyId, key: sha256Hex(JSON.stringify([apiKeyId, key])) };
}

/** The same for two requests that mean the same, in whatever order their members came. */
export function requestHash(payload: unknown): string {
  const sorted = (_name: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1))
      : value;
  return sha256Hex(JSON.stringify(payload, sorted));
}

async function lockKey(
  tx: Transaction,
  id: IdempotencyKey,
  now: number,
): Promise<IdempotencyRow | undefined> {
  await tx.lock(`idempotency:${id.api_key_id}:${id.key}`);
  const row = tx.query
    .selectFrom('idempotency_keys')
    .selectAll()
    .where((where) => where.and(id));
  return row.where('expires_at', '>', now).executeTakeFirst();
}

async function saveKey(tx: Transaction, row: IdempotencyRow): Promise<void> {
  await tx.query
    .insertInto('idempotency_keys')
    .values(row)
    .onConflict((conflict) => conflict.columns(['api_key_id', 'key']).doUpdateSet(row))
    .execute();
}

function checkNotRunning(row: IdempotencyRow | undefined, now: number): void {
  if (row === undefined || row.succeeded || row.running_until <= now) return;
  throw new ApiError(
    'INVALID_STATE',
    'A request with this Idempotency-Key is still running. Try again shortly.',
    {
      retryAfterSeconds: 2,
    },
  );
}

/**
 * What earlier tries of this very request made: all of it after a success, or the files before one that failed.
 * `aliases` are its hashes under other secrets.
 */
export async function recallUploads(
  tx: Transaction,
  id: IdempotencyKey,
  {
    hash,
    aliases = [],
    now,
    holdsClaim,
  }: { hash: string; aliases?: string[]; now: number; holdsClaim: boolean },
): Promise<MadeUploads> {
  const row = await lockKey(tx, id, now);
  if (!holdsClaim) checkNotRunning(row, now);
  if (row?.request_hash && [hash, ...aliases].includes(row.request_hash)) return fromJson(row.uploads);
  if (row?.succeeded)
    throw invalid('Idempotency-Key', 'This Idempotency-Key was used with another payload. Use a new key.');
  return [];
}

export function rememberUploads(
  tx: Transaction,
  id: IdempotencyKey,
  { hash, now, uploads, succeeded }: { hash: string; now: number; uploads: MadeUploads; succeeded: boolean },
): Promise<void> {
  const outcome = { request_hash: hash, uploads: toJson(uploads), succeeded: toFlag(succeeded) };
  return saveKey(tx, { ...id, ...outcome, running_until: 0, expires_at: now + REMEMBERED_MS });
}

async function setRunningUntil(db: Executor, id: IdempotencyKey, time: number): Promise<void> {
  const claimed = db.query
    .updateTable('idempotency_keys')
    .where((where) => where.and(id))
    .where('running_until', '>', 0);
  await claimed.set({ running_until: time }).execute();
}

/** Marks the key as running for as long as `work` takes, so that a repeat meanwhile is refused. */
export async function whileClaimed<Result>(
  { db, clock }: Services,
  id: IdempotencyKey,
  work: () => Promise<Result>,
): Promise<Result> {
  await db.transaction(async (tx) => {
    const now = clock.now();
    const row = await lockKey(tx, id, now);
    checkNotRunning(row, now);
    if (row?.succeeded) return;
    const blank = { ...id, request_hash: null, uploads: toJson<MadeUploads>([]), succeeded: toFlag(false) };
    await saveKey(tx, { ...blank, ...row, running_until: now + CLAIM_MS, expires_at: now + REMEMBERED_MS });
  });
  // A claim that cannot be renewed or released lapses by itself.
  const renewal = setInterval(
    () => setRunningUntil(db, id, clock.now() + CLAIM_MS).catch(() => {}),
    CLAIM_MS / 3,
  );
  try {
    return await work();
  } catch (error) {
    await setRunningUntil(db, id, 0).catch(() => {});
    throw error;
  } finally {
    clearInterval(renewal);
  }
}
