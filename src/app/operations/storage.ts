import type { BlobStore } from '../../platform/blobs/blob-store.ts';
import type { Database } from '../../platform/database/database.ts';
import { appliedMigrations, missingMigrations } from '../../platform/database/migrate.ts';
import type { SqliteDatabase } from '../../platform/database/sqlite/index.ts';
import { type Basics, openBlobStore, openDatabase, openSpool, withEncryption } from '../adapters.ts';
import type { Closers } from '../closers.ts';
import { prepareDataDirectory } from '../data-directory.ts';

export interface Storage {
  db: Database | SqliteDatabase;
  blobs: BlobStore;
  /** The same store, without encryption. */
  bareStore: BlobStore;
  /** The migrations that the database has: none if it is new. */
  migrations: string[];
}

/** Tells how far a long step has come. */
export type Progress = (step: string, done: number, total: number) => void;

/** The database and blob store as they are. Nothing is migrated, so an older server may be running on them. */
export async function openStorage(basics: Basics, closers: Closers): Promise<Storage> {
  prepareDataDirectory(basics.settings.dataDir);
  const db = await openDatabase(basics);
  closers.add(() => db.close());
  const migrations = await appliedMigrations(db);
  // For its refusal of a database from a newer version.
  missingMigrations(migrations);
  const { settings } = basics;
  const spool = openSpool(settings);
  const bareStore = await openBlobStore(settings, spool);
  closers.add(() => bareStore.close?.());
  return { db, blobs: await withEncryption(bareStore, { db, settings, spool }), bareStore, migrations };
}
