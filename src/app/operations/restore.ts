import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { DiskBlobStore } from '../../platform/blobs/disk/index.ts';
import { noteAllEncrypted, turnEncryptionOn } from '../../platform/blobs/encrypted/data-keys.ts';
import type { Database, Executor } from '../../platform/database/database.ts';
import { migrate } from '../../platform/database/migrate.ts';
import { openSqlite } from '../../platform/database/sqlite/index.ts';
import { errorMessage, OperatorError } from '../../platform/failures.ts';
import { type Basics, migrateDatabase, openSpool, withEncryption } from '../adapters.ts';
import { Closers } from '../closers.ts';
import { lockDataDirectory, prepareDataDirectory } from '../data-directory.ts';
import { openServices } from '../open-services.ts';
import { resumeOwedWork } from '../worker-role.ts';
import { backupPaths, readManifest } from './backup-directory.ts';
import { keepSecrets, secretsToRestore } from './backup-secrets.ts';
import { type BlobFaults, copyBlobs } from './blob-references.ts';
import { loadSnapshot, scratchSnapshotPath } from './snapshots.ts';
import { openStorage, type Progress } from './storage.ts';

export interface RestoreReport extends BlobFaults {
  takenAt: string;
  rows: number;
  blobs: number;
  bytes: number;
  copied: number;
}

async function checkEmpty(db: Executor): Promise<void> {
  for (const table of ['workspaces', 'users'] as const) {
    if (await db.query.selectFrom(table).select('id').limit(1).executeTakeFirst()) {
      throw new OperatorError(
        'The database is not empty. Restore into a new STOWAGE_DATA_DIR or STOWAGE_DATABASE_URL, before any server starts on it.',
      );
    }
  }
}

/** A working copy, brought up to this version's schema. The backup itself is only ever read. */
async function openSnapshot(
  directory: string,
  { settings, clock }: Basics,
  closers: Closers,
): Promise<Database> {
  const [source, copy] = [backupPaths(directory).snapshot, scratchSnapshotPath(settings, closers)];
  try {
    // Not `copyFile`, which sets the copy's mode, and so fails on a disk that has no modes.
    await pipeline(createReadStream(source), createWriteStream(copy, { mode: 0o600 }));
    const snapshot = openSqlite(copy);
    closers.add(() => snapshot.close());
    await migrate(snapshot, { now: clock.now() });
    return snapshot;
  } catch (error) {
    throw error instanceof OperatorError
      ? error
      : new OperatorError(`Cannot read ${source}: ${errorMessage(error)}.`);
  }
}

/** Blobs first, then all the rows in one transaction, so a restore that is interrupted can simply be run again. */
export async function restore(basics: Basics, directory: string, progress: Progress): Promise<RestoreReport> {
  const { settings } = basics;
  const takenAt = (await readManifest(directory))?.takenAt;
  if (!takenAt) throw new OperatorError(`${directory} does not hold a finished Stowage backup.`);
  prepareDataDirectory(settings.dataDir);

  return Closers.during(async (closers) => {
    if (settings.databaseUrl === undefined) closers.add(lockDataDirectory(settings.dataDir));
    const snapshot = await openSnapshot(directory, basics, closers);
    const secrets = await secretsToRestore(snapshot, directory, settings);
    if (settings.encryptionKeys) {
      await turnEncryptionOn(snapshot, settings.encryptionKeys, false);
      await noteAllEncrypted(snapshot);
    }
    const keys = { db: snapshot, settings, spool: openSpool(settings) };
    const copies = new DiskBlobStore(backupPaths(directory).blobs, keys.spool);
    const from = await withEncryption(copies, keys, { trustsPlain: true });
    const { db, bareStore, migrations } = await openStorage(basics, closers);
    if (migrations.length > 0) await checkEmpty(db);
    await migrateDatabase(basics, db);

    const copy = await copyBlobs(snapshot, { from, to: await withEncryption(bareStore, keys), progress });
    if (settings.secret === undefined) await keepSecrets(settings.dataDir, secrets);
    const rows = await loadSnapshot(snapshot, db, { checkFirst: checkEmpty, progress });

    const { services, close } = await openServices(basics);
    await resumeOwedWork(services).finally(close);
    return { takenAt, rows, ...copy };
  });
}
