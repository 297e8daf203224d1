import { chmod, mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { holdBlobRemoval } from '../../platform/blobs/blob-holds.ts';
import type { BlobStore } from '../../platform/blobs/blob-store.ts';
import { DiskBlobStore } from '../../platform/blobs/disk/index.ts';
import { EncryptedBlobStore } from '../../platform/blobs/encrypted/index.ts';
import { isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readFact } from '../../platform/database/instance-facts.ts';
import { releaseClosedFiles } from '../../platform/database/sqlite/connection.ts';
import { lockFile } from '../../platform/database/sqlite/file-lock.ts';
import { readSqlite } from '../../platform/database/sqlite/index.ts';
import { errorMessage, OperatorError } from '../../platform/failures.ts';
import { openKeyRing } from '../../platform/keys/open-key-ring.ts';
import { saveSecret } from '../../platform/keys/secret-files.ts';
import { packageVersion } from '../../platform/package-root.ts';
import { Spool } from '../../platform/spool/spool.ts';
import { type Basics, withEncryption } from '../adapters.ts';
import { Closers } from '../closers.ts';
import { checkHasData } from '../data-directory.ts';
import { backupPaths, readManifest, writeManifest } from './backup-directory.ts';
import { keepSecrets, secretsToBackUp } from './backup-secrets.ts';
import { type BlobFaults, copyBlobs, unreferencedBlobs } from './blob-references.ts';
import { encryptPlainBlobs } from './encrypt.ts';
import { takeSnapshot } from './snapshots.ts';
import { openStorage, type Progress } from './storage.ts';

export interface BackupReport extends BlobFaults {
  takenAt: string;
  blobs: number;
  bytes: number;
  copied: number;
  pruned: number;
  includesSecret: boolean;
  isEncrypted: boolean;
}

/** Makes the directory ours, or refuses one that holds anything but this installation's backup. */
async function claimDirectory(directory: string, instanceId: string): Promise<void> {
  await mkdir(directory, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new OperatorError(`Cannot make the backup directory: ${errorMessage(error)}.`);
  });
  const manifest = await readManifest(directory);
  if (manifest?.instanceId === instanceId) return;
  if (manifest)
    throw new OperatorError(
      `${directory} holds the backup of another installation. Choose another directory.`,
    );
  if ((await readdir(directory)).some((name) => name !== 'lost+found')) {
    throw new OperatorError(
      `${directory} is not empty, and is not a Stowage backup. Choose a new or empty directory.`,
    );
  }
  // A mounted volume may belong to another user. Everything made inside it is private all the same.
  await chmod(directory, 0o700).catch(() => {});
  await writeManifest(directory, { instanceId, stowageVersion: packageVersion(), takenAt: null });
}

async function prune(snapshot: Executor, store: BlobStore): Promise<number> {
  let pruned = 0;
  for await (const { key } of unreferencedBlobs(snapshot, store)) {
    await store.delete(key);
    pruned++;
  }
  return pruned;
}

/** Consistent while servers run. One that is interrupted leaves the last finished backup whole. */
export function backup(
  basics: Basics,
  directory: string,
  options: { prune: boolean; withoutSecret: boolean; progress: Progress },
): Promise<BackupReport> {
  const { settings, clock } = basics;
  const { progress } = options;
  const paths = backupPaths(directory);
  checkHasData(settings);
  return Closers.during(async (closers) => {
    const storage = await openStorage(basics, closers);
    const instanceId = storage.migrations.length > 0 ? await readFact(storage.db, 'instance_id') : undefined;
    if (instanceId === undefined)
      throw new OperatorError('The database is empty, so there is nothing to back up.');
    // A backup that is made with the wrong secret could not be restored.
    await openKeyRing(storage.db, settings);
    await claimDirectory(directory, instanceId);
    closers.add(lockFile(join(directory, 'backup.lock'), `Another backup is being written to ${directory}.`));
    const spool = new Spool(paths.temporary, 0);
    await spool.sweep(Number.POSITIVE_INFINITY);
    /** The copies are encrypted by the snapshot's own keys, so the two always fit. */
    async function withCopies<Result>(
      path: string,
      use: (snapshot: Executor, copies: BlobStore) => Promise<Result>,
    ): Promise<Result> {
      const db = readSqlite(path);
      const copies = withEncryption(new DiskBlobStore(paths.blobs, spool), { db, settings, spool });
      return copies.then((store) => use(db, store)).finally(db.close);
    }
    const includesSecret = settings.secret === undefined && !options.withoutSecret;

    closers.add(await holdBlobRemoval(storage.db, clock));
    const takenAt = isoTime(clock.now());
    const draft = join(paths.temporary, 'snapshot.db');
    await takeSnapshot(storage, draft, progress);
    const secrets = includesSecret
      ? await withCopies(draft, (snapshot) => secretsToBackUp(snapshot, settings))
      : undefined;
    const copy = await withCopies(draft, (snapshot, to) =>
      copyBlobs(snapshot, { from: storage.blobs, to, progress }),
    );
    await releaseClosedFiles();
    // Beside the old secret at first, so that whichever snapshot an interruption leaves has its own.
    if (secrets) await saveSecret(directory, 'secret.next', secrets.current);
    await rename(draft, paths.snapshot);
    if (secrets || options.withoutSecret) await keepSecrets(directory, secrets);
    await writeManifest(directory, { instanceId, stowageVersion: packageVersion(), takenAt });
    const pruned = await withCopies(paths.snapshot, async (snapshot, copies) => {
      const count = options.prune ? await prune(snapshot, copies) : 0;
      // Only now, since the snapshot before this one may have needed them as they were.
      if (copies instanceof EncryptedBlobStore) await encryptPlainBlobs(copies, progress);
      return count;
    });
    return {
      takenAt,
      ...copy,
      pruned,
      includesSecret,
      isEncrypted: storage.blobs instanceof EncryptedBlobStore,
    };
  });
}
