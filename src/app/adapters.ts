/** Picks each adapter by the settings. Those for outside services load only when they are configured. */
import { join } from 'node:path';
import type { Settings } from '../config/settings.ts';
import type { BlobStore } from '../platform/blobs/blob-store.ts';
import { DiskBlobStore, spoolDirectoryFor } from '../platform/blobs/disk/index.ts';
import { DataKeys, turnEncryptionOn } from '../platform/blobs/encrypted/data-keys.ts';
import { EncryptedBlobStore } from '../platform/blobs/encrypted/index.ts';
import type { Clock } from '../platform/clock.ts';
import type { Database, Executor } from '../platform/database/database.ts';
import { migrate } from '../platform/database/migrate.ts';
import type { PostgresDatabase } from '../platform/database/postgres/index.ts';
import { protectSchema } from '../platform/database/postgres/row-security.ts';
import { openSqlite, type SqliteDatabase } from '../platform/database/sqlite/index.ts';
import { errorMessage, OperatorError } from '../platform/failures.ts';
import type { Logger } from '../platform/logger.ts';
import { builtFile } from '../platform/package-root.ts';
import type { Queue } from '../platform/queue/queue.ts';
import { openSqliteQueue } from '../platform/queue/sqlite.ts';
import { createBuiltinScanner } from '../platform/scanner/builtin/index.ts';
import { createClamdScanner } from '../platform/scanner/clamd/index.ts';
import type { Scanner } from '../platform/scanner/scanner.ts';
import { Spool } from '../platform/spool/spool.ts';
import { sqlitePath, upgradeCopyPath } from './data-directory.ts';

export interface Basics {
  settings: Settings;
  clock: Clock;
  log: Logger;
}

/** Opens the database as it is, without migrating it. */
export async function openDatabase({ settings, log }: Basics): Promise<PostgresDatabase | SqliteDatabase> {
  if (settings.databaseUrl !== undefined) {
    const { openPostgres } = await import('../platform/database/postgres/index.ts');
    return openPostgres({ url: settings.databaseUrl, log, dataDir: settings.dataDir });
  }
  const path = sqlitePath(settings.dataDir);
  try {
    return openSqlite(path);
  } catch (error) {
    throw new OperatorError(`Cannot open ${path} (${errorMessage(error)}). Check STOWAGE_DATA_DIR.`);
  }
}

export function migrateDatabase(
  { settings, clock, log }: Basics,
  db: Database | SqliteDatabase,
): Promise<void> {
  return migrate(db, {
    now: clock.now(),
    beforeUpgrade(lastApplied) {
      if (!('snapshot' in db)) return;
      const path = upgradeCopyPath(settings.dataDir, lastApplied);
      db.snapshot(path);
      log.info(`Upgrading the database. A copy of it as it was is kept for a day in ${path}`);
    },
  });
}

export async function openQueue(
  { clock, log }: Basics,
  db: PostgresDatabase | SqliteDatabase,
): Promise<Queue> {
  if (!('url' in db)) return openSqliteQueue({ db, clock, log });
  const { openPgBossQueue } = await import('../platform/queue/pg-boss/index.ts');
  const queue = await openPgBossQueue({ url: db.url, clock, log });
  await protectSchema(db, 'pgboss').catch(async (error: unknown) => {
    await queue.close();
    throw error;
  });
  return queue;
}

export function openSpool({ dataDir, minFreeBytes, s3 }: Settings): Spool {
  const usual = join(dataDir, 'tmp');
  return new Spool(s3 ? usual : spoolDirectoryFor(join(dataDir, 'blobs'), usual), minFreeBytes);
}

export async function openBlobStore(settings: Settings, spool: Spool): Promise<BlobStore> {
  if (settings.s3 === undefined) return new DiskBlobStore(join(settings.dataDir, 'blobs'), spool);
  const { openS3BlobStore } = await import('../platform/blobs/s3/index.ts');
  return openS3BlobStore(settings.s3, spool);
}

/** The store as this database's rows need it: behind encryption, once that has been turned on. */
export async function withEncryption(
  store: BlobStore,
  { db, settings, spool }: { db: Executor; settings: Settings; spool: Spool },
  options?: { trustsPlain: boolean },
): Promise<BlobStore> {
  const keys = await DataKeys.open(db, settings.encryptionKeys);
  return keys ? new EncryptedBlobStore(store, keys, spool, options) : store;
}

/** Only a starting server calls this, so a command that is given the key cannot lock out a server that runs without. */
export async function startEncrypting(
  db: Executor,
  store: BlobStore,
  { encryptionKeys }: Settings,
): Promise<void> {
  if (encryptionKeys === undefined || (await DataKeys.open(db, encryptionKeys))) return;
  let hasBlobs = false;
  for await (const _ of store.list()) {
    hasBlobs = true;
    break;
  }
  await turnEncryptionOn(db, encryptionKeys, hasBlobs);
}

export async function openScanners({ blocklistPath, clamd }: Settings): Promise<Scanner[]> {
  const builtin = await createBuiltinScanner({
    blocklistPath,
    threadUrl: builtFile('server/scan-thread.js'),
  });
  return clamd === undefined ? [builtin] : [builtin, createClamdScanner(clamd)];
}
