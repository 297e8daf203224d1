/**
 * Each blob's key is derived from a data key, and the data keys lie in the database, wrapped by the master key in
 * STOWAGE_ENCRYPTION_KEY. So a new master key rewrites a few rows and no blob.
 */
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { MasterKeys } from '../../../config/settings.ts';
import { SECOND } from '../../clock.ts';
import { toFlag } from '../../database/codec.ts';
import type { Database, Executor } from '../../database/database.ts';
import { hasTable } from '../../database/migrate.ts';
import type { DataKeyRow } from '../../database/tables/platform.ts';
import { OperatorError, UnavailableError } from '../../failures.ts';
import { type MessageKey, openHeader } from './chunks.ts';

/** How soon a running process takes up what `stowage encrypt` has changed. */
const FRESH_MS = 5 * SECOND;
/** AES Key Wrap, and its initial value from RFC 3394. */
const WRAP = 'id-aes256-wrap';
const WRAP_IV = Buffer.alloc(8, 0xa6);

function wrap(master: Buffer, key: Buffer): string {
  const cipher = createCipheriv(WRAP, master, WRAP_IV);
  return Buffer.concat([cipher.update(key), cipher.final()]).toString('base64');
}

function unwrap(master: Buffer | undefined, { wrapped }: DataKeyRow): Buffer | undefined {
  try {
    return master && createDecipheriv(WRAP, master, WRAP_IV).update(wrapped, 'base64');
  } catch {
    return undefined;
  }
}

function newestFirst(db: Executor): Promise<DataKeyRow[]> {
  return db.query.selectFrom('data_keys').selectAll().orderBy('id', 'desc').execute();
}

async function addKey(db: Executor, master: Buffer, id: number, hasPlainBlobs: boolean): Promise<void> {
  await db.query
    .insertInto('data_keys')
    .values({ id, wrapped: wrap(master, randomBytes(32)), has_plain_blobs: toFlag(hasPlainBlobs) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Does nothing if encryption is on already. Of processes that start at once, the first decides. */
export function turnEncryptionOn(
  db: Executor,
  { current }: MasterKeys,
  hasPlainBlobs: boolean,
): Promise<void> {
  return addKey(db, current, 1, hasPlainBlobs);
}

/** From now on a blob that is not encrypted is somebody's forgery, and is never read. */
export async function noteAllEncrypted(db: Executor): Promise<void> {
  await db.query.updateTable('data_keys').set({ has_plain_blobs: 0 }).execute();
}

/**
 * Wraps by the current master key whatever the previous one wrapped, and gives how many. Later blobs then get a new data
 * key, which no earlier backup holds.
 */
export function wrapKeysAgain(db: Database, { current, previous }: MasterKeys): Promise<number> {
  return db.transaction(async (tx) => {
    await tx.lock('data-keys');
    const rows = await newestFirst(tx);
    let count = 0;
    for (const row of rows) {
      const key = unwrap(current, row) ? undefined : unwrap(previous, row);
      if (key === undefined) continue;
      await tx.query
        .updateTable('data_keys')
        .set({ wrapped: wrap(current, key) })
        .where('id', '=', row.id)
        .execute();
      count++;
    }
    if (count > 0) await addKey(tx, current, (rows[0]?.id ?? 0) + 1, false);
    return count;
  });
}

export class DataKeys {
  /** Whether the previous master key is still needed. */
  needsPrevious = false;
  readonly #db: Executor;
  readonly #masters: MasterKeys;
  readonly #keys = new Map<number, Buffer>();
  #rows: DataKeyRow[] = [];
  #readAt = 0;

  /** Undefined if encryption is off in this database. Refuses a master key that is missing or wrong. */
  static async open(db: Executor, masters: MasterKeys | undefined): Promise<DataKeys | undefined> {
    const rows = (await hasTable(db, 'data_keys')) ? await newestFirst(db) : [];
    if (rows.length === 0) return undefined;
    if (masters === undefined)
      throw new OperatorError('These files are encrypted. Set STOWAGE_ENCRYPTION_KEY to their key.');
    const keys = new DataKeys(db, masters);
    keys.#take(rows);
    if (keys.#keys.size === rows.length) return keys;
    throw new OperatorError(
      'STOWAGE_ENCRYPTION_KEY is not the key that these files are encrypted with. To change it, put the old one in STOWAGE_PREVIOUS_ENCRYPTION_KEY.',
    );
  }

  private constructor(db: Executor, masters: MasterKeys) {
    this.#db = db;
    this.#masters = masters;
  }

  async newest(): Promise<Buffer> {
    await this.#refresh(FRESH_MS);
    return this.#keys.get(Math.max(...this.#keys.keys())) as Buffer;
  }

  /** Whether blobs from before encryption may be left. */
  async hasPlainBlobs(): Promise<boolean> {
    await this.#refresh(FRESH_MS);
    return this.#rows.some((row) => row.has_plain_blobs);
  }

  /** The header says which data key made it. Undefined if none did, or not for this context. */
  async keyFor(header: Buffer, context: string): Promise<MessageKey | undefined> {
    const known = this.#find(header, context);
    if (known) return known;
    await this.#refresh(0);
    const fresh = this.#find(header, context);
    if (fresh || this.#keys.size >= this.#rows.length) return fresh;
    throw new UnavailableError(
      'The encryption key has changed, and this process has yet to be given the new one.',
    );
  }

  #find(header: Buffer, context: string): MessageKey | undefined {
    for (const dataKey of this.#keys.values()) {
      const key = openHeader(dataKey, header, context);
      if (key) return key;
    }
    return undefined;
  }

  async #refresh(maxAgeMs: number): Promise<void> {
    if (performance.now() - this.#readAt >= maxAgeMs) this.#take(await newestFirst(this.#db));
  }

  /** A key that was once unwrapped stays, so a process with only the old master key goes on serving older blobs. */
  #take(rows: DataKeyRow[]): void {
    const { current, previous } = this.#masters;
    this.#rows = rows;
    this.#readAt = performance.now();
    this.needsPrevious = rows.some((row) => !unwrap(current, row));
    for (const row of rows) {
      const key = unwrap(current, row) ?? unwrap(previous, row);
      if (key) this.#keys.set(row.id, key);
    }
  }
}
